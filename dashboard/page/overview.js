// The overview: savings, activity and health over all projects.
import { call } from "./api.js";
import { activityCard, bars, meter } from "./charts.js";
import { badge, card, command, el, empty, heading, load, notice, table } from "./dom.js";
import { age, count, DAY, date, nameOf, number, percent, short, size, tokens } from "./format.js";

/** @typedef {import("./api.js").Overview} Overview */
/** @typedef {import("./api.js").Project} Project */

const ACTIVE = ["active", "partly active"];
const EXPIRES_SOON = 3 * DAY;

/** @param {Project} project */
export function stateBadge({ state }) {
	return state !== "ok" && badge(state, state === "locked" ? "warn" : "bad");
}

/** @param {Project} project */
export function expiry({ expires }) {
	if (!expires) return "Never";
	const left = Date.parse(expires) - Date.now();
	if (left < 0) return badge("Next sweep", "warn");
	return left < EXPIRES_SOON ? badge(date(expires), "warn") : date(expires);
}

/** @param {Overview} overview */
export function figures({ total, projects, partial }) {
	/** @param {string} label @param {string} value @param {string} note */
	const figure = (label, value, note) =>
		el(
			"div",
			"",
			el("dt", "", label, partial && badge("partial", "warn")),
			el("dd", { class: "value", elementtiming: label }, value),
			el("dd", "faint", note),
		);
	/** @param {"disk_bytes" | "item_bytes"} field */
	const sum = (field) => projects.reduce((all, project) => all + project[field], 0);
	return el(
		"dl",
		"figures card",
		figure("Net context saved", size(total.net), tokens(total.net)),
		figure("Events", number(total.events), `${number(total.failures)} failed`),
		figure("Outputs folded", number(total.folds), "sent as digests"),
		figure("On disk", size(sum("disk_bytes")), `holding ${size(sum("item_bytes"))} of items`),
	);
}

/** @param {import("./dom.js").Child[][]} rows each a label and a value */
export function facts(...rows) {
	const pairs = rows.map(([label, value]) =>
		el("div", "", el("dt", "", label), el("dd", "", value)),
	);
	return el("dl", "facts", ...pairs);
}

/** @param {import("./api.js").Tally} total */
export function savingsCard(total) {
	const sum = facts(
		["Kept out of context by digests", size(total.offered - total.sent)],
		["Guidance, briefs and tool replies", size(-total.added)],
		[el("b", "", "Net saved"), el("b", "", size(total.net))],
		[
			"Share of tool output",
			total.offered ? `${percent(total.net / total.offered)} of ${size(total.offered)}` : "–",
		],
	);
	return card("How savings add up", null, sum);
}

async function activeHosts() {
	const active = (await call("hosts")).records.filter((host) => ACTIVE.includes(host.state));
	return [active.map((host) => host.title).join(", ") || badge("None", "warn")];
}

async function health() {
	const { records } = await call("doctor");
	/** @param {string} level */
	const found = (level) => records.filter((check) => check.level === level).length;
	if (found("FAIL")) return [badge(count(found("FAIL"), "failure"), "bad")];
	if (found("WARN")) return [badge(count(found("WARN"), "warning"), "warn")];
	return [badge(`${records.length} checks pass`, "good")];
}

/** @param {Overview} overview */
function statusCard({ root, version }) {
	const list = facts(
		["Diagnostics", load(el("span"), health)],
		["Active hosts", load(el("span"), activeHosts)],
		["Storage", el("code", "", short(root))],
		["Version", version],
	);
	return card("Status", el("a", { href: "#/setup" }, "Details"), list);
}

/** @param {Project[]} projects */
function projectsCard(projects) {
	const most = Math.max(1, ...projects.map((project) => project.events));
	const rows = projects.map((project) => [
		el(
			"div",
			"named",
			el("a", { href: `#/project/${project.key}` }, nameOf(project)),
			stateBadge(project),
			project.gone && badge("folder gone"),
			el("span", "faint wide", short(project.path)),
		),
		meter(project.events / most),
		project.fault ? "–" : number(project.events),
		project.fault ? "–" : size(project.net),
		size(project.disk_bytes),
		age(project.last_seen),
		expiry(project),
	]);
	const columns = [
		["Project", "main"],
		["", "wide"],
		["Events", "figure wide"],
		["Saved", "figure"],
		["Size", "figure"],
		["Last active", "figure wide"],
		["Expires", "figure"],
	];
	const note = el("span", "faint wide", "A project expires only if it stays idle");
	return card("Projects", note, table(columns, rows));
}

function welcome() {
	const advice = "Activate your coding agents, then start a session in any repository.";
	return el(
		"div",
		"card",
		empty("Nothing is captured yet", advice, command("context-mode install")),
	);
}

/** @param {Overview} overview */
export function overviewView(overview) {
	const { projects, total } = overview;
	const top = heading("Overview", `All time, ${count(projects.length, "project")}`);
	if (!projects.length && !total.events) return [top, welcome(), statusCard(overview)];
	const faults = projects.filter((project) => project.fault);
	const names = faults.map((project) => `${nameOf(project)} (${project.state})`).join(", ");
	return [
		top,
		overview.partial &&
			notice("warn", el("b", "", "Totals are partial. "), `Cannot read ${names}.`),
		figures(overview),
		el(
			"div",
			"split",
			activityCard(overview.hours),
			card("Categories", null, bars(overview.kinds)),
		),
		el(
			"div",
			"thirds",
			savingsCard(total),
			card("Events by host", null, bars(overview.hosts)),
			statusCard(overview),
		),
		projects.length > 0 && projectsCard(projects),
	];
}
