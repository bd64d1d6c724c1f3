// Charts, laid out by CSS so that they fit any width.
import { card, el, empty, fill, segments } from "./dom.js";
import { clock, compact, count, DAY, date, number, size } from "./format.js";

/** @typedef {import("./api.js").Hour} Hour */

/** @type {Record<string, number>} */
const RANGES = { "24 h": 1, "14 d": 14, "30 d": 30, "90 d": 90 };
const HOUR = DAY / 24;
const LABELS = 6;

/** Sums by local day, or for one day by hour. @param {Hour[]} hours @param {number} days */
function buckets(hours, days) {
	const length = days === 1 ? 24 : days;
	const sums = Array.from({ length }, (_, i) => {
		const start = new Date();
		const back = length - 1 - i;
		start.setDate(start.getDate() - back);
		const hour = (Math.floor(Date.now() / HOUR) - back) * HOUR;
		const time = days === 1 ? hour : start.setHours(0, 0, 0, 0);
		return { time, events: 0, failures: 0, net: 0 };
	});
	for (const hour of hours) {
		const sum = sums.findLast(({ time }) => time <= hour.time);
		if (!sum) continue;
		sum.events += hour.events;
		sum.failures += hour.failures;
		sum.net += hour.net;
	}
	return sums;
}

/** Round values that span 0 and all of these. @param {number[]} values */
function ticksFor(values) {
	const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
	const rough = Math.max(1, (high - low) / 4);
	const power = 10 ** Math.floor(Math.log10(rough));
	const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
	const first = Math.floor(low / step);
	return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** One stop for Tab, and the arrow keys within. @param {HTMLElement[]} stops */
function rove(stops) {
	stops.forEach((stop, i) => {
		stop.tabIndex = i === stops.length - 1 ? 0 : -1;
		stop.addEventListener("keydown", ({ key }) => {
			stops[i + Number(key === "ArrowRight") - Number(key === "ArrowLeft")]?.focus();
		});
	});
}

/** @param {Hour[]} sums @param {boolean} savings @param {(time: number) => string} when */
function columns(sums, savings, when) {
	const ticks = ticksFor(sums.map((sum) => (savings ? sum.net : sum.events)));
	const span = ticks[ticks.length - 1] - ticks[0];
	/** @param {HTMLElement} element @param {number} from @param {number} to */
	const place = (element, from, to) => {
		element.style.bottom = `${(100 * (Math.min(from, to) - ticks[0])) / span}%`;
		element.style.height = `${(100 * Math.abs(to - from)) / span}%`;
		return element;
	};
	const lines = ticks.map((tick) => {
		const label = el("span", "", (savings ? size : compact)(tick).replace(".0", ""));
		return place(el("div", tick ? "tick" : "tick zero", label), tick, tick);
	});
	const every = Math.ceil(sums.length / LABELS);
	const stacks = sums.map(({ time, events, failures, net }, i) => {
		const figures = `${count(events, "event")}\n${number(failures)} failed\n${size(net)} saved`;
		const bars = savings
			? [place(el("i", net < 0 ? "loss" : ""), 0, net)]
			: [place(el("i"), 0, events), place(el("i", "loss"), events - failures, events)];
		return el(
			"div",
			{ class: "column", role: "img", "aria-label": `${when(time)}: ${figures}` },
			...bars,
			(sums.length - 1 - i) % every === 0 && el("span", "when", when(time)),
			el("div", i < sums.length / 2 ? "tip" : "tip left", el("b", "", when(time)), figures),
		);
	});
	rove(stacks);
	const [gain, loss] = savings ? ["Bytes saved", "Bytes added"] : ["Events", "Failed"];
	return [
		el("div", "plot", ...lines, ...stacks),
		el("p", "legend", el("i"), gain, el("i", "loss"), loss),
	];
}

/** @param {Hour[]} hours */
export function activityCard(hours) {
	if (!hours.length) return card("Activity", null, empty("No activity", "Events will show here."));
	const chart = el("div");
	const past = (Date.now() - hours[0].time) / DAY;
	let range = past < 0.95 ? "24 h" : past < 13 ? "14 d" : "30 d";
	let savings = false;
	const draw = () => {
		const days = RANGES[range];
		fill(chart, ...columns(buckets(hours, days), savings, days === 1 ? clock : date));
	};
	const measure = segments("Measure", ["Events", "Savings"], (choice) => {
		savings = choice === "Savings";
		draw();
	});
	/** @param {string} choice */
	const setRange = (choice) => {
		range = choice;
		draw();
	};
	const period = segments("Period", Object.keys(RANGES), setRange, range);
	return card("Activity", el("div", "tools", measure, period), chart);
}

/** A bar filled to a share from 0 to 1. @param {number} share */
export function meter(share) {
	const bar = el("i");
	bar.style.width = `${100 * Math.min(1, share)}%`;
	return el("span", "meter", bar);
}

/** Labelled bars of events, longest first. @param {import("./api.js").Row[]} rows */
export function bars(rows) {
	const sorted = rows.filter((row) => row.events).sort((a, b) => b.events - a.events);
	const cells = sorted.flatMap(({ name, events }) => [
		el("span", "", name),
		meter(events / sorted[0].events),
		el("span", "figure", number(events)),
	]);
	return cells.length ? el("div", "bars", ...cells) : el("p", "faint", "No events yet.");
}
