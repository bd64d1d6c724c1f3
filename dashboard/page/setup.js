// Setup: diagnostics, hosts, storage and upgrading.
import { call } from "./api.js";
import { badge, card, command, el, heading, load, notice, table } from "./dom.js";
import { quoted, short } from "./format.js";
import { facts } from "./overview.js";

/** Worst first. @type {Record<string, string>} */
const TONES = { FAIL: "bad", WARN: "warn", OK: "good" };

/** Of a project, or else of the folder in which the dashboard was started. */
export function diagnosticsCard(project = "") {
	const list = load(el("div"), async () => {
		const { records } = await call("doctor", project);
		const sorted = Object.keys(TONES).flatMap((level) =>
			records.filter((check) => check.level === level),
		);
		return sorted.map(({ level, name, detail }) =>
			el("div", "check", badge(level, TONES[level]), el("b", "", name), el("p", "", short(detail))),
		);
	});
	const rest = "The integrity check, the round trip and the version check run in a terminal:";
	return card("Diagnostics", null, list, el("p", "faint", rest), command("context-mode doctor"));
}

async function hosts() {
	const { records } = await call("hosts");
	const rows = records.map(({ name, title, found, state }) => {
		const absent = state === "inactive" && !found;
		return [
			title,
			absent ? badge("not found") : badge(state, state === "active" ? "good" : "warn"),
			state !== "active" && !absent && command(`context-mode install ${name}`),
		];
	});
	const columns = [["Host", "label"], ["State"], ["", "main"]];
	const all = el("p", "faint", "To activate every host that is found:");
	return [table(columns, rows), all, command("context-mode install")];
}

async function upgrade() {
	const { records, warning } = await call("upgrade");
	return [
		el("p", "faint", "Review these steps, then run them in order. This page runs nothing."),
		warning && notice("warn", warning),
		...records.map((step) => command([step.program, ...step.args].map(quoted).join(" "))),
	];
}

/** @param {import("./api.js").Overview} overview */
export function setupView({ root, version }) {
	/** @param {string} below */
	const place = (below) => el("code", "", short(root) + below);
	const storage = facts(
		["Root", place("")],
		["Projects", place("/projects")],
		["Live sessions", place("/sessions")],
		["Settings", place("/config.json")],
	);
	return [
		heading("Setup", `Context Mode ${version}`),
		el(
			"div",
			"halves",
			el("div", "stack", diagnosticsCard(), card("Storage", null, storage)),
			el(
				"div",
				"stack",
				card("Hosts", null, load(el("div"), hosts)),
				card("Upgrade", null, load(el("div"), upgrade)),
			),
		),
	];
}
