// Searching a project.
import { call } from "./api.js";
import { badge, button, el, empty, fill, form, load, more, notice } from "./dom.js";
import { age, plain, relative } from "./format.js";
import { openEvent, openItem } from "./viewer.js";

/** @typedef {import("./project.js").Scope} Scope */

const HITS_PAGE = 20;
const ITEM_KINDS = ["output", "file", "page", "note"];

/** With the query's words marked. @param {string} text @param {string} query */
function marked(text, query) {
	const words = query.match(/[\p{L}\p{N}]{2,}/gu);
	if (!words) return [text];
	const parts = text.split(new RegExp(`(${words.join("|")})`, "iu"));
	return parts.map((part, i) => (i % 2 ? el("mark", "", part) : part));
}

/** @param {Scope} scope @param {import("./api.js").Hit} hit @param {string} query */
function hitRow({ project }, hit, query) {
	const open = () =>
		ITEM_KINDS.includes(hit.kind)
			? openItem(project.key, hit.ref, hit.line)
			: openEvent(project.key, hit.ref, hit.kind);
	const about = [`line ${hit.line}`, hit.host, age(hit.time)].filter(Boolean).join(" · ");
	return el(
		"article",
		"hit",
		el(
			"header",
			"",
			badge(hit.kind),
			button(relative(hit.path || hit.source, project.path), open, "link"),
			hit.stale && badge(`file ${hit.stale}`, "warn"),
			el("span", "faint", about),
		),
		el("pre", "", ...marked(plain(hit.snippet), query)),
	);
}

/**
 * @param {Scope} scope @param {string} query @param {number} offset
 * @returns {Promise<import("./dom.js").Child[]>}
 */
async function hits(scope, query, offset) {
	const args = { queries: [query], host: scope.host, offset, limit: HITS_PAGE + 1 };
	const { records, warning } = await call("search", scope.project.key, args);
	return [
		warning && notice("warn", warning),
		!records.length && empty("No hits", "Try fewer or other words, or all hosts."),
		...records.slice(0, HITS_PAGE).map((hit) => hitRow(scope, hit, query)),
		records.length > HITS_PAGE && more("Show more", () => hits(scope, query, offset + HITS_PAGE)),
	];
}

/** @param {Scope} scope */
export async function searchTab(scope) {
	const label = { "aria-label": "Search this project", placeholder: 'Words, or a "quoted phrase"' };
	const input = el("input", { type: "search", value: scope.query.get("q") ?? "", ...label });
	const results = el("div", { "aria-live": "polite" });
	const search = () => {
		const query = input.value.trim();
		const advice = "Prompts, commands, outputs, patches and sources are all searched.";
		scope.note("q", query);
		if (query) load(results, () => hits(scope, query, 0));
		else fill(results, empty("Search as your agent does", advice));
	};
	search();
	const bar = form("bar", search, input, el("button", "primary", "Search"));
	return [el("section", "card", bar, results)];
}
