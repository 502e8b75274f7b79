/* Zooms the communication matrix, whose rows are the senders and whose columns are the receivers.
 * An "end" is a rank or, in a large run, a node. A square covers the same number of ends each way. */
/* global enhance, element, button, addReadout, onKeys, clamp, formatCount */
"use strict";

const MIN_MATRIX_SPAN = 2;

function svgElement(tag, attributes, ...children) {
	const made = document.createElementNS("http://www.w3.org/2000/svg", tag);

	for (const [name, value] of Object.entries(attributes))
		made.setAttribute(name, value);
	made.append(...children);
	return made;
}

class Matrix {
	constructor(frame) {
		Object.assign(this, JSON.parse(frame.dataset.matrix));
		this.frame = frame;
		this.svg = frame.querySelector("svg");
		this.layer = this.svg.querySelector("g");
		/* The page's own squares count the light links too, which the data may lack. */
		this.whole = {squares: [...this.layer.children], max: frame.querySelector(".scale .max").textContent};
		this.cursor = svgElement("rect", {class: "cursor", width: 0, height: 0});
		this.svg.append(this.cursor);
		this.span = this.hosts.length;
		this.left = this.top = 0;
		this.from = this.to = null; /* the selected ends */
		this.show = addReadout(frame.querySelector(".square"),
			"Touch a square, or use the arrow keys, to read it. + and - zoom.");
	}

	get group() {
		return Math.ceil(this.span / this.max_side);
	}

	get side() {
		return Math.ceil(this.span / this.group);
	}

	endName(end) {
		return this.is_by_node ? this.hosts[end] : `rank ${end}`;
	}

	/* Names the ends of square INDEX, on a side that starts with the end START. */
	squareName(start, index) {
		const first = start + index * this.group;
		const last = Math.min(first + this.group, start + this.span) - 1;

		if (first === last)
			return this.is_by_node ? this.hosts[first] : `rank ${first} on ${this.hosts[first]}`;
		return this.is_by_node ? `${this.hosts[first]} \u2026 ${this.hosts[last]}` : `ranks ${first}-${last}`;
	}

	pairName(x, y) {
		return `${this.squareName(this.top, y)} to ${this.squareName(this.left, x)}`;
	}

	squaresInView() {
		const sums = new Map();

		for (const [from, to, count, bytes] of this.links) {
			if (from < this.top || from >= this.top + this.span || to < this.left || to >= this.left + this.span)
				continue;
			const x = Math.floor((to - this.left) / this.group);
			const y = Math.floor((from - this.top) / this.group);
			const sum = sums.get(y * this.side + x) || {x, y, count: 0, bytes: 0};

			sum.count += count;
			sum.bytes += bytes;
			sums.set(y * this.side + x, sum);
		}
		const max = Math.max(0, ...[...sums.values()].map(sum => sum.bytes));

		return {
			max: `${formatCount(max)} B`,
			squares: [...sums.values()].map(({x, y, count, bytes}) => svgElement("rect",
				{x, y, width: 1, height: 1, opacity: this.min_shade + (1 - this.min_shade) * bytes / (max || 1)},
				svgElement("title", {}, `${this.pairName(x, y)}: ${formatCount(bytes)} B in ` +
					`${formatCount(count)} message${count === 1 ? "" : "s"}`))),
		};
	}

	draw() {
		const {squares, max} = this.span === this.hosts.length ? this.whole : this.squaresInView();
		const names = [this.left, this.left + this.span - 1, this.top, this.top + this.span - 1];

		this.layer.replaceChildren(...squares);
		this.svg.setAttribute("viewBox", `0 0 ${this.side} ${this.side}`);
		this.frame.querySelector(".scale .max").textContent = max;
		this.frame.querySelector(".group").textContent = `${formatCount(this.group)} \u00d7 ${formatCount(this.group)}`;
		this.frame.querySelectorAll(".ends b").forEach((label, i) => label.textContent = this.endName(names[i]));
	}

	/* Selects a pair of ends, and moves the view if that lies outside. */
	select(from, to) {
		const last = this.hosts.length - 1;
		const [left, top] = [this.left, this.top];

		this.from = clamp(from, 0, last);
		this.to = clamp(to, 0, last);
		this.top = clamp(top, this.from - this.span + 1, this.from);
		this.left = clamp(left, this.to - this.span + 1, this.to);
		if (left !== this.left || top !== this.top)
			this.draw();
		const x = Math.floor((this.to - this.left) / this.group);
		const y = Math.floor((this.from - this.top) / this.group);
		const square = this.layer.querySelector(`[x="${x}"][y="${y}"]`);
		const isSure = this.has_all_links || this.span === this.hosts.length;

		for (const [name, value] of Object.entries({x, y, width: 1, height: 1}))
			this.cursor.setAttribute(name, value);
		this.show(square ? square.textContent : `${this.pairName(x, y)}: ${isSure ? "no message" : "none of the heaviest pairs"}`);
	}

	selectAt({clientX, clientY}) {
		const box = this.svg.getBoundingClientRect();
		const endAt = (start, share) => start + clamp(Math.floor(share * this.side * this.group), 0, this.span - 1);

		this.select(endAt(this.top, (clientY - box.top) / box.height), endAt(this.left, (clientX - box.left) / box.width));
	}

	move(down, right) {
		if (this.from === null)
			this.select(0, 0);
		else
			this.select(this.from + down * this.group, this.to + right * this.group);
	}

	/* Keeps the selected square in the middle, as far as the edges allow. */
	zoom(factor) {
		const count = this.hosts.length;
		const startFor = end => clamp(end - Math.floor(this.span / 2), 0, count - this.span);

		this.span = Math.min(Math.max(Math.ceil(this.span / factor), MIN_MATRIX_SPAN), count);
		this.top = startFor(this.from);
		this.left = startFor(this.to);
		this.draw();
		this.select(this.from, this.to);
	}
}

enhance("[data-matrix]", frame => {
	const matrix = new Matrix(frame);
	const zoomIn = () => matrix.zoom(2);
	const zoomOut = () => matrix.zoom(0.5);
	const reset = () => matrix.zoom(0);

	frame.prepend(element("p", {className: "controls"},
		button("Zoom in", zoomIn), button("Zoom out", zoomOut), button("Show all", reset)));
	matrix.svg.onclick = event => matrix.selectAt(event);
	matrix.svg.ondblclick = zoomIn;
	onKeys(frame.querySelector(".square"), {
		"ArrowUp": () => matrix.move(-1, 0),
		"ArrowDown": () => matrix.move(1, 0),
		"ArrowLeft": () => matrix.move(0, -1),
		"ArrowRight": () => matrix.move(0, 1),
		"+": zoomIn, "=": zoomIn, "Enter": zoomIn, "-": zoomOut, "Escape": reset,
	});
});
