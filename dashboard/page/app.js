// The frame: the address chooses a view, and the sidebar lists the projects.
import { takeOverview, takeToken } from "./api.js";
import { el, fill, find, load } from "./dom.js";
import { machine, nameOf, short } from "./format.js";
import { overviewView, stateBadge } from "./overview.js";

const THEMES = ["system", "light", "dark"];

function markPlace() {
	const place = location.hash.split("?")[0] || "#/";
	for (const link of document.querySelectorAll("aside nav a"))
		link.ariaCurrent = link.getAttribute("href") === place ? "page" : null;
}

async function survey() {
	const overview = await takeOverview();
	machine.home = overview.home ?? "";
	machine.bytesPerToken = overview.bytes_per_token;
	const links = overview.projects.map((project) => {
		const target = { href: `#/project/${project.key}`, title: short(project.path) };
		return el("a", target, el("span", "", nameOf(project)), stateBadge(project));
	});
	fill(find("#projects"), links.length > 0 && el("h2", "", "Projects"), ...links);
	fill(find("#version"), `Version ${overview.version}`);
	markPlace();
	return overview;
}

/** @type {Promise<unknown> | undefined} */
let surveyed;

async function view() {
	const [path, query] = location.hash.split("?");
	const [, page, key] = path.split("/");
	if (page === "project" && key) {
		surveyed ??= survey();
		const [{ projectView }] = await Promise.all([import("./project.js"), surveyed]);
		return projectView(key, new URLSearchParams(query));
	}
	const overview = survey();
	surveyed = overview;
	if (page === "setup") return (await import("./setup.js")).setupView(await overview);
	return overviewView(await overview);
}

function show() {
	takeToken();
	markPlace();
	for (const dialog of document.querySelectorAll("dialog")) dialog.close();
	load(find("main"), view);
}

/** @param {string} theme */
function setTheme(theme) {
	document.documentElement.dataset.theme = theme;
	localStorage.setItem("theme", theme);
	fill(find("#theme"), `Theme: ${theme}`);
}

find("#theme").addEventListener("click", () => {
	const now = THEMES.indexOf(localStorage.getItem("theme") ?? "");
	setTheme(THEMES[(now + 1) % THEMES.length]);
});
find("#skip").addEventListener("click", () => find("main").focus());
addEventListener("hashchange", () => {
	show();
	scrollTo(0, 0);
	find("main").focus({ preventScroll: true });
});
show();
setTheme(localStorage.getItem("theme") ?? THEMES[0]);
