// Indexed files, pages and notes, and adding more.
import { call } from "./api.js";
import { badge, button, card, el, empty, fill, form, load, notice, table } from "./dom.js";
import { age, number, relative, size } from "./format.js";
import { openItem } from "./viewer.js";

/** @typedef {import("./project.js").Scope} Scope */

const SOURCES_PAGE = 200;
const COLUMNS = [
	["Source", "main"],
	["Kind", "wide"],
	["Lines", "figure wide"],
	["Size", "figure"],
	["Indexed", "figure"],
];

/** @param {Scope} scope @param {number} limit @returns {Promise<import("./dom.js").Child[]>} */
async function listing(scope, limit) {
	const { project, host } = scope;
	const { records } = await call("sources", project.key, { host, limit: limit + 1 });
	if (!records.length) {
		const advice = "Index a file, a folder or a page above, and your agent can search it.";
		return [empty(host ? `Nothing was indexed in ${host}` : "No sources yet", advice)];
	}
	const rows = records.slice(0, limit).map(({ ref, kind, source, path, lines, bytes, time }) => [
		el(
			"div",
			"named",
			button(relative(path || source, project.path), () => openItem(project.key, ref), "link"),
			path && path !== source && el("span", "faint", `source: ${relative(source, project.path)}`),
		),
		badge(kind),
		number(lines),
		size(bytes),
		age(time),
	]);
	const longer = async () => listing(scope, limit + SOURCES_PAGE);
	const place = el("div", "", table(COLUMNS, rows));
	if (records.length > limit) place.append(button("Show more", () => load(place, longer), "more"));
	return [place];
}

/** "3 indexed, 1 skipped (binary)" @param {import("./api.js").Indexed[]} records */
function summary(records) {
	/** @type {Map<string, number>} */
	const sums = new Map();
	for (const { status, reason, count } of records) {
		const label = reason ? `${status} (${reason})` : status;
		sums.set(label, (sums.get(label) ?? 0) + (count ?? 1));
	}
	return [...sums].map(([label, sum]) => `${number(sum)} ${label}`).join(", ");
}

/** @param {Scope} scope */
export async function sourcesTab(scope) {
	const { key } = scope.project;
	const list = load(el("div"), () => listing(scope, SOURCES_PAGE));
	const outcome = el("div");
	const label = { "aria-label": "Path or URL", placeholder: "docs/ or https://example.com/guide" };
	const input = el("input", { required: "required", ...label });
	const index = async () => {
		const target = input.value.trim();
		fill(outcome, el("p", "faint", "Indexing…"));
		const { records, warning } = await (/^[a-z][\w+.-]*:\/\//i.test(target)
			? call("fetch", key, { url: target })
			: call("index", key, { path: target }));
		load(list, () => listing(scope, SOURCES_PAGE));
		const clean = records.some((record) => record.status !== "skipped");
		const said = notice(clean ? "good" : "warn", summary(records) || "Nothing was indexed.");
		return [said, warning && notice("warn", warning)];
	};
	const bar = form("bar", () => load(outcome, index), input, el("button", "primary", "Index"));
	const hint = el("span", "faint wide", "A relative path starts at the repository");
	return [card("Index a path or URL", hint, bar, outcome), card("Indexed sources", null, list)];
}
