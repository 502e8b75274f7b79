/* Zooms and searches the flame graph. A box's place and width are shares of all the samples. The
 * boxes come level by level, from left to right, and the first is the root. */
/* global enhance, element, button, addReadout, onKeys */
"use strict";

const MIN_VISIBLE_SHARE = 0.002; /* of the graph's width */

function flameBoxOf(node) {
	const number = name => Number(node.style.getPropertyValue(name));

	return {
		node,
		left: number("--at"),
		width: number("--part"),
		level: number("--level"),
		name: node.title.slice(0, node.title.lastIndexOf(": ")).toLowerCase(),
	};
}

/* Returns whether INNER is OUTER or is called from it. The middle is safe from rounding. */
function isWithin(inner, outer) {
	const middle = inner.left + inner.width / 2;

	return inner.level >= outer.level && outer.left < middle && middle < outer.left + outer.width;
}

enhance(".flames", graph => {
	const boxes = [...graph.children].map(flameBoxOf);
	const search = element("input", {type: "search", placeholder: "Find a function"});
	const result = element("span", {className: "quiet"});
	const show = addReadout(graph, "Touch a box to zoom in on it, or use the arrow keys and Enter.");
	let selected = null;

	function select(box) {
		if (!box)
			return;
		if (selected)
			selected.node.classList.remove("selected");
		selected = box;
		box.node.classList.add("selected");
		show(box.node.title);
	}

	function zoomTo(root) {
		graph.style.setProperty("--from", root.left);
		graph.style.setProperty("--span", root.width);
		for (const box of boxes) {
			const isCaller = box !== root && isWithin(root, box);

			box.node.classList.toggle("caller", isCaller);
			box.node.hidden = !isCaller && !(isWithin(box, root) && box.width >= MIN_VISIBLE_SHARE * root.width);
		}
		graph.style.setProperty("--levels", 1 + Math.max(...boxes.filter(box => !box.node.hidden).map(box => box.level)));
		select(root);
	}

	/* PICK chooses among the visible boxes that lie DOWN levels beneath the selected one. */
	function move(down, pick) {
		select(selected ? pick(boxes.filter(box => !box.node.hidden && box.level === selected.level + down)) : boxes[0]);
	}

	/* A match that is called from another match does not count twice. */
	function mark() {
		const query = search.value.trim().toLowerCase();
		const outermost = [];

		for (const box of boxes) {
			const matches = query !== "" && box.name.includes(query);

			box.node.classList.toggle("match", matches);
			if (matches && !outermost.some(outer => isWithin(box, outer)))
				outermost.push(box);
		}
		const share = outermost.reduce((sum, box) => sum + box.width, 0);

		result.textContent = !query ? "" : !share ? "No box matches." :
			`The matching boxes have ${(100 * share).toFixed(1)}% of the CPU time.`;
	}

	search.setAttribute("aria-label", search.placeholder);
	result.setAttribute("role", "status");
	search.oninput = mark;
	graph.before(element("p", {className: "controls"}, search, button("Show all", () => zoomTo(boxes[0])), result));
	for (const box of boxes) {
		box.node.onclick = () => zoomTo(box);
		box.node.onmousemove = () => select(box);
	}
	onKeys(graph, {
		ArrowUp: () => move(-1, row => row.find(box => isWithin(selected, box))),
		ArrowDown: () => move(1, row => row.find(box => isWithin(box, selected))),
		ArrowLeft: () => move(0, row => row[row.indexOf(selected) - 1]),
		ArrowRight: () => move(0, row => row[row.indexOf(selected) + 1]),
		Enter: () => zoomTo(selected || boxes[0]),
		Escape: () => zoomTo(boxes[0]),
	});
});
