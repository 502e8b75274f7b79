/* Shows the values of a chart to those who have no mouse. Each mark has its value as a title. */
/* global enhance, element, addReadout, onKeys, clamp, formatSeconds */
"use strict";

function makeReadable(chart) {
	const marks = [...chart.querySelectorAll("[title]")];
	const show = addReadout(chart, "Touch the chart, or use the arrow keys, to read its values.");
	let current = -1;

	function select(index) {
		if (current >= 0)
			marks[current].classList.remove("selected");
		current = clamp(index, 0, marks.length - 1);
		marks[current].classList.add("selected");
		show(marks[current].title);
	}

	/* A finger is wider than a mark, so the nearest one is taken. */
	function selectNearest({clientX: x, clientY: y}) {
		const distances = marks.map(mark => {
			const box = mark.getBoundingClientRect();

			return Math.hypot(x - clamp(x, box.left, box.right), y - clamp(y, box.top, box.bottom));
		});

		select(distances.lastIndexOf(Math.min(...distances)));
	}

	if (marks.length === 0)
		return;
	chart.onpointerdown = chart.onpointermove = selectNearest;
	onKeys(chart, {
		ArrowLeft: () => select(current - 1),
		ArrowRight: () => select(current + 1),
		Home: () => select(0),
		End: () => select(marks.length - 1),
	});
}

/* A call site's time by rank is drawn only when it is opened, to keep the page small. Each value is
 * the most that any of GROUP consecutive ranks has. */
function drawSpread(chart) {
	const {seconds, group, size} = JSON.parse(chart.dataset.spread);
	const max = Math.max(...seconds);

	chart.append(element("div", {className: "axis"}, element("span", {}, formatSeconds(max)), element("span", {}, "0")));
	chart.append(element("div", {className: "plot"}, ...seconds.map((value, index) => {
		const first = index * group;
		const last = Math.min(first + group, size) - 1;
		const name = last > first ? `ranks ${first}-${last}: at most` : `rank ${first}:`;
		const bar = element("i", {className: "mpi"});

		bar.style.setProperty("--high", value / max);
		return element("div", {className: "column", title: `${name} ${formatSeconds(value)}`}, bar);
	})));
	chart.append(element("div", {className: "ends"}, element("span", {}, "rank 0"), element("span", {}, `rank ${size - 1}`)));
	chart.hidden = false;
}

enhance("[data-spread]", drawSpread);
enhance(".chart", makeReadable);
