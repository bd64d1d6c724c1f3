"""One session as each host records it, and the databases of the npm tool."""
import json
import sqlite3
from collections import namedtuple

SESSION = "de9dc2b0-08c2-491a-98a2-deb45bdbd7c5"
START = 1740823200000
PROMPT, REPLY, SUMMARY = "Make the wombat build pass", "All done.", "We fixed the quokka."
ERROR = "a.c:3: error: narwhal undeclared"

Host = namedtuple("Host", "variable folder file lines")


def at(second):
    return f"2025-03-01T10:{second // 60:02}:{second % 60:02}.000Z"


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def stamped(lines, **common):
    return [{"timestamp": at(second), **common, **line} for second, line in enumerate(lines)]


def claude_says(kind, content, **more):
    return {"type": kind, "message": {"role": kind, "content": content}, **more}


def claude_tool(call, name, arguments, content, failed=False, **more):
    result = {"type": "tool_result", "tool_use_id": call, "content": content, "is_error": failed}
    return [claude_says("assistant", [{"type": "tool_use", "id": call, "name": name,
                                       "input": arguments}]),
            claude_says("user", [result], **more)]


def claude_lines(cwd, lines, session=SESSION, subagent=False):
    return stamped(lines, sessionId=session, cwd=str(cwd), isSidechain=subagent)


def claude_code(cwd, session=SESSION):
    edit = {"file_path": f"{cwd}/a.c", "old_string": "beta", "new_string": "gamma"}
    return claude_lines(cwd, [
        {"type": "queue-operation", "operation": "enqueue"},
        claude_says("user", PROMPT, promptId="p1"),
        claude_says("assistant", [{"type": "text", "text": "Let me look."}]),
        *claude_tool("c1", "Bash", {"command": "make"}, f"Exit code 2\n{ERROR}", failed=True),
        *claude_tool("c2", "Edit", edit, "updated", toolUseResult={}),
        claude_says("assistant", [{"type": "text", "text": REPLY}]),
        {"type": "system", "subtype": "compact_boundary"},
        claude_says("user", SUMMARY, isCompactSummary=True)], session)


def codex(cwd):
    def item(kind, **fields):
        return {"type": "event_msg", "payload": {"type": "item_completed", "turn_id": "t1",
                                                 "item": {"type": kind, "id": kind, **fields}}}
    change = {"type": "update", "unified_diff": "@@ -1 +1 @@\n-beta\n+gamma\n"}
    return stamped([
        {"type": "session_meta", "payload": {"id": SESSION, "session_id": SESSION, "cwd": cwd}},
        item("UserMessage", content=[{"type": "text", "text": PROMPT}]),
        item("CommandExecution", command=["/bin/bash", "-lc", "make"], aggregated_output=ERROR,
             exit_code=2),
        item("FileChange", changes={f"{cwd}/a.c": change}, status="completed"),
        item("AgentMessage", content=[{"type": "Text", "text": REPLY}]),
        {"type": "compacted", "payload": {"message": SUMMARY}}])


def codex_without_items(cwd):
    def line(outer, kind, **fields):
        return {"type": outer, "payload": {"type": kind, **fields}}
    patch = "*** Begin Patch\n*** Update File: a.c\n@@\n-beta\n+gamma\n*** End Patch\n"
    return stamped([
        {"type": "session_meta", "payload": {"id": SESSION, "cwd": cwd}},
        line("event_msg", "user_message", message=PROMPT),
        line("response_item", "function_call", name="shell", call_id="c1",
             arguments=json.dumps({"command": ["bash", "-lc", "make"]})),
        line("response_item", "function_call_output", call_id="c1",
             output=json.dumps({"output": ERROR, "metadata": {"exit_code": 2}})),
        line("response_item", "custom_tool_call", name="apply_patch", call_id="c2", input=patch),
        line("response_item", "custom_tool_call_output", call_id="c2",
             output="Exit code: 0\nWall time: 0.2 seconds\nOutput:\nSuccess."),
        line("event_msg", "agent_message", message=REPLY),
        {"type": "compacted", "payload": {"message": SUMMARY}}])


def gemini_cli(cwd):
    def call(name, arguments, output, status="success"):
        result = [{"functionResponse": {"response": {"output": output}}}]
        return {"id": name, "type": "gemini", "content": "", "toolCalls": [
            {"id": name, "name": name, "args": arguments, "status": status, "result": result}]}
    shell = ("run_shell_command", {"command": "make"},
             f"Output: {ERROR}\nExit Code: 2\nProcess Group PGID: 7")
    edit = {"file_path": f"{cwd}/a.c", "old_string": "beta", "new_string": "gamma"}
    return stamped([
        {"sessionId": SESSION, "projectHash": "0" * 64, "kind": "main"},
        {"id": "m1", "type": "user", "content": [{"text": PROMPT}]},
        call(*shell, "scheduled"), call(*shell), call(*shell), {"$set": {"lastUpdated": at(5)}},
        call("replace", edit, "Successfully modified"),
        {"id": "m2", "type": "gemini", "content": REPLY},
        {"id": "m3", "type": "user", "content": [{"text": SUMMARY}]},
        {"id": "m4", "type": "gemini",
         "content": [{"text": "Got it. Thanks for the additional context!"}]}])


def qwen_code(cwd):
    def says(kind, **part):
        return {"type": kind, "message": {"parts": [part]}}
    edit = {"file_path": f"{cwd}/a.c", "old_string": "beta", "new_string": "gamma"}
    error = (f"Command: make\nDirectory: (root)\nOutput: {ERROR}\nError: (none)\nExit Code: 2\n"
             "Signal: (none)\nProcess Group PGID: (none)")
    return stamped([
        {"type": "system", "subtype": "ui_telemetry", "systemPayload": {}},
        says("user", text=PROMPT),
        says("assistant", functionCall={"id": "c1", "name": "run_shell_command",
                                        "args": {"command": "make"}}),
        says("tool_result", functionResponse={"id": "c1", "response": {"error": error}}),
        says("assistant", functionCall={"id": "c2", "name": "edit", "args": edit}),
        says("tool_result", functionResponse={"id": "c2", "response": {"output": "updated"}}),
        says("assistant", text=REPLY),
        {"type": "system", "subtype": "chat_compression", "systemPayload": {}}],
        sessionId=SESSION, cwd=cwd)


def copilot_cli(cwd):
    def event(kind, **data):
        return {"type": kind, "data": data}

    def tool(name, arguments, content):
        return [event("tool.execution_start", toolCallId=name, toolName=name, arguments=arguments),
                event("tool.execution_complete", toolCallId=name, success=True,
                      result={"content": content})]
    return stamped([
        event("session.start", sessionId=SESSION, context={"cwd": cwd}),
        event("user.message", content=PROMPT),
        *tool("bash", {"command": "make"}, f"{ERROR}\n<shellId: 0 completed with exit code 2>"),
        *tool("edit", {"path": f"{cwd}/a.c", "old_str": "beta", "new_str": "gamma"}, "updated"),
        event("assistant.message", content=REPLY),
        event("session.compaction_complete", success=True, summaryContent=SUMMARY)])


def pi(cwd):
    def says(role, text, **more):
        return {"type": "message",
                "message": {"role": role, "content": [{"type": "text", "text": text}], **more}}

    def tool(name, arguments, text, **more):
        call = {"type": "toolCall", "id": name, "name": name, "arguments": arguments}
        return [{"type": "message", "message": {"role": "assistant", "content": [call]}},
                says("toolResult", text, toolCallId=name, toolName=name, **more)]
    return stamped([
        {"type": "session", "version": 3, "id": SESSION, "cwd": cwd},
        says("user", PROMPT),
        *tool("bash", {"command": "make"}, f"{ERROR}\n\nCommand exited with code 2", isError=True),
        *tool("edit", {"path": f"{cwd}/a.c"}, "replaced", details={"diff": "-beta\n+gamma"}),
        says("assistant", REPLY, stopReason="stop"),
        {"type": "compaction", "summary": SUMMARY}])


def opencode(cwd):
    def tool(name, arguments, **state):
        return {"type": "tool", "tool": name, "callID": name,
                "state": {"status": "completed", "input": arguments, **state}}
    edit = {"filePath": f"{cwd}/a.c", "oldString": "beta", "newString": "gamma"}
    return [({"role": "user", "summary": {"diffs": []}}, {"type": "text", "text": PROMPT}),
            ({"role": "assistant"}, tool("bash", {"command": "make"}, output=ERROR,
                                         metadata={"exit": 2})),
            ({"role": "assistant"}, tool("edit", edit, output="applied")),
            ({"role": "assistant"}, {"type": "text", "text": REPLY}),
            ({"role": "user"}, {"type": "compaction"}),
            ({"role": "assistant", "summary": True}, {"type": "text", "text": SUMMARY})]


def database(path, schema):
    """Its rows stay in the WAL for as long as the connection is open."""
    path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;" + schema)
    return db


def write_opencode(path, cwd):
    db = database(path, """
        CREATE TABLE session (id TEXT PRIMARY KEY, parent_id, directory, time_created);
        CREATE TABLE message (id TEXT PRIMARY KEY, session_id, time_created, data);
        CREATE TABLE part (id TEXT PRIMARY KEY, message_id, session_id, time_created, data);""")
    db.execute("INSERT INTO session VALUES (?, NULL, ?, ?)", (SESSION, cwd, START))
    for number, (message, part) in enumerate(opencode(cwd), 1):
        time = START + 1000 * number
        db.execute("INSERT INTO message VALUES (?, ?, ?, ?)",
                   (f"msg{number}", SESSION, time, json.dumps(message)))
        db.execute("INSERT INTO part VALUES (?, ?, ?, ?, ?)",
                   (f"prt{number}", f"msg{number}", SESSION, time, json.dumps(part)))
    db.close()
    return path


HOSTS = {
    "claude-code": Host("CLAUDE_CONFIG_DIR", ".claude", f"projects/p/{SESSION}.jsonl", claude_code),
    "codex": Host("CODEX_HOME", ".codex", f"sessions/2025/03/01/rollout-{SESSION}.jsonl", codex),
    "gemini-cli": Host("GEMINI_CLI_HOME", ".", ".gemini/tmp/p/chats/session-1.jsonl", gemini_cli),
    "opencode": Host("XDG_DATA_HOME", ".local/share", "opencode/opencode.db", None),
    "copilot-cli": Host("COPILOT_HOME", ".copilot", f"session-state/{SESSION}/events.jsonl",
                        copilot_cli),
    "qwen-code": Host("QWEN_HOME", ".qwen", f"projects/p/chats/{SESSION}.jsonl", qwen_code),
    "pi": Host("PI_CODING_AGENT_DIR", ".pi/agent", f"sessions/p/1_{SESSION}.jsonl", pi),
}


def record_session(name, folder, cwd):
    """Leaves the session in a host's folder, as that host would."""
    path = folder / HOSTS[name].file
    if name == "opencode":
        return write_opencode(path, str(cwd))
    if name == "gemini-cli":
        write(folder / ".gemini/projects.json", [{"projects": {str(cwd): "p"}}])
    return write(path, HOSTS[name].lines(str(cwd)))


def npm_sessions(folder, cwd, notes, session="npm1", name="0123456789abcdef"):
    db = database(folder / f"sessions/{name}.db", """
        CREATE TABLE session_meta (session_id TEXT PRIMARY KEY, project_dir, started_at);
        CREATE TABLE session_events (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id, type,
                                     category, data, project_dir, created_at);""")
    db.execute("INSERT INTO session_meta VALUES (?, ?, '2025-03-01 10:00:00')", (session, str(cwd)))
    db.executemany("INSERT INTO session_events VALUES (NULL, ?, ?, '', ?, '', ?)",
                   [(session, *note, "2025-03-01 10:00:07") for note in notes])
    return db


def npm_content(folder, sources, name="0123456789abcdef"):
    db = database(folder / f"content/{name}.db", """
        CREATE TABLE sources (id INTEGER PRIMARY KEY AUTOINCREMENT, label, indexed_at, file_path);
        CREATE VIRTUAL TABLE chunks USING fts5(title, content, source_id UNINDEXED,
            content_type UNINDEXED, tokenize = 'porter unicode61');""")
    for label, chunks in sources.items():
        source = db.execute("INSERT INTO sources VALUES (NULL, ?, '2025-03-01 10:00:09', NULL)",
                            (label,)).lastrowid
        db.executemany("INSERT INTO chunks VALUES (?, ?, ?, 'prose')",
                       [(*chunk, float(source)) for chunk in chunks])
    return db
