/* Draws a trace as a timeline: a row for each track, which is one thread of a rank, a box for each
 * MPI call, and an arrow for each message. Times are in nanoseconds. A call is [start, duration,
 * index of its site, time spent waiting for a late sender]. A message is [track, index of the call,
 * track, index of the call, bytes], with the sender first. */
/* global enhance, element, button, addReadout, onKeys, clamp, formatCount, formatSeconds */
"use strict";

const ROW_PX = 22;
const AXIS_PX = 20;
const TICK_PX = 130; /* the least distance between two ticks */
const MIN_VIEW_NS = 100;
const MAX_ARROWS = 400; /* more would hide the calls */
const MAX_NAMED_MESSAGES = 4;

class Timeline {
	constructor(frame) {
		Object.assign(this, JSON.parse(frame.dataset.timeline));
		this.canvas = element("canvas");
		this.canvas.style.height = `${AXIS_PX + ROW_PX * this.tracks.length}px`;
		this.arrowNote = element("span", {className: "quiet"});
		[this.from, this.span] = [this.start, Math.max(this.end - this.start, MIN_VIEW_NS)];
		this.wholeSpan = this.span;
		this.track = this.index = null; /* of the selected call */
		frame.replaceChildren(element("div", {className: "tracks"},
			...this.tracks.map(track => element("span", {}, track.name))), this.canvas);
		this.show = addReadout(frame, "Touch a call, or use the arrow keys, to read it. Drag to move; + and - zoom.");
	}

	callAt(track, index) {
		return this.tracks[track].calls[index];
	}

	xOf(ns) {
		return (ns - this.from) / this.span * this.widthPx;
	}

	timeAt(clientX) {
		return this.from + (clientX - this.canvas.getBoundingClientRect().left) / this.widthPx * this.span;
	}

	colour(name) {
		return getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
	}

	drawAxis(pen) {
		const least = this.span * TICK_PX / this.widthPx;
		const step = [1, 2, 5, 10].map(n => n * 10 ** Math.floor(Math.log10(least))).find(n => n >= least);

		pen.fillStyle = this.colour("quiet");
		for (let ns = Math.ceil(this.from / step) * step; ns < this.from + this.span; ns += step) {
			const text = formatSeconds(ns / 1e9, step / 1e9);

			pen.fillRect(this.xOf(ns), 0, 1, AXIS_PX - 2);
			if (this.xOf(ns) + 4 + pen.measureText(text).width < this.widthPx)
				pen.fillText(text, this.xOf(ns) + 4, AXIS_PX - 7);
		}
	}

	/* A box is as wide as its call, so a crowd of short calls shades its pixels by its true share. */
	drawTrack(pen, calls, y) {
		const [ink, call, waiting] = ["ink", "called", "own"].map(name => this.colour(name));
		const edge = this.colour("mpi");

		for (const [start, duration, site, wait] of calls) {
			const left = Math.max(this.xOf(start), 0);
			const right = Math.min(this.xOf(start + duration), this.widthPx);

			if (right < left)
				continue;
			pen.fillStyle = call;
			pen.fillRect(left, y, right - left, ROW_PX - 6);
			pen.fillStyle = waiting;
			pen.fillRect(left, y, clamp(this.xOf(start + wait), left, right) - left, ROW_PX - 6);
			pen.fillStyle = edge;
			pen.fillRect(left, y + ROW_PX - 8, Math.max(right - left, 0.5), 2);
			pen.fillStyle = ink;
			if (right - left > 40 && pen.measureText(this.sites[site].name).width < right - left - 6)
				pen.fillText(this.sites[site].name, left + 3, y + 11);
		}
	}

	isOfSelected([fromTrack, send, toTrack, receive]) {
		return (fromTrack === this.track && send === this.index) || (toTrack === this.track && receive === this.index);
	}

	/* An arrow runs from the start of the sending call to the end of the receiving one. */
	arrowOf([fromTrack, send, toTrack, receive]) {
		const [start, duration] = this.callAt(toTrack, receive);
		const middleOf = track => AXIS_PX + (track + 0.5) * ROW_PX;

		return [this.xOf(this.callAt(fromTrack, send)[0]), middleOf(fromTrack), this.xOf(start + duration), middleOf(toTrack)];
	}

	drawArrows(pen) {
		const inView = this.messages.filter(message => {
			const [left, , right] = this.arrowOf(message);

			return right >= 0 && left <= this.widthPx;
		});
		const areFew = inView.length <= MAX_ARROWS;

		this.arrowNote.textContent = `Messages in view: ${formatCount(inView.length)}${areFew ? "" : "; zoom in to see their arrows"}`;
		pen.strokeStyle = this.colour("ink");
		for (const message of inView.filter(one => areFew || this.isOfSelected(one))) {
			const [x1, y1, x2, y2] = this.arrowOf(message);
			const angle = Math.atan2(y2 - y1, x2 - x1);

			pen.lineWidth = this.isOfSelected(message) ? 2 : 0.6;
			pen.beginPath();
			pen.moveTo(x1, y1);
			pen.lineTo(x2, y2);
			for (const turn of [-0.4, 0.4]) {
				pen.moveTo(x2, y2);
				pen.lineTo(x2 - 6 * Math.cos(angle + turn), y2 - 6 * Math.sin(angle + turn));
			}
			pen.stroke();
		}
	}

	draw() {
		const pen = this.canvas.getContext("2d");

		this.widthPx = this.canvas.clientWidth;
		this.canvas.width = this.widthPx * devicePixelRatio;
		this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.font = "11px system-ui, sans-serif";
		/* The canvas keeps its colours on paper, so it needs a background of its own. */
		pen.fillStyle = this.colour("card");
		pen.fillRect(0, 0, this.widthPx, this.canvas.clientHeight);
		this.drawAxis(pen);
		this.tracks.forEach((track, row) => this.drawTrack(pen, track.calls, AXIS_PX + row * ROW_PX + 3));
		this.drawArrows(pen);
		if (this.track !== null) {
			const [start, duration] = this.callAt(this.track, this.index);
			const [left, right] = [start, start + duration].map(ns => clamp(this.xOf(ns), -2, this.widthPx + 2));

			pen.lineWidth = 2;
			pen.strokeRect(left - 1, AXIS_PX + this.track * ROW_PX + 2, right - left + 2, ROW_PX - 4);
		}
		this.canvas.setAttribute("aria-label",
			`From ${formatSeconds(this.from / 1e9, this.span / 1e12)}, for ${formatSeconds(this.span / 1e9)}`);
	}

	moveTo(from) {
		this.from = clamp(from, this.start, this.start + this.wholeSpan - this.span);
		this.draw();
	}

	/* FIXED_NS stays where it is. By default that is the selected call's end, or the middle. */
	zoom(factor, fixedNs) {
		const span = clamp(this.span / factor, MIN_VIEW_NS, this.wholeSpan);
		const [start, duration] = this.track === null ? [NaN, NaN] : this.callAt(this.track, this.index);
		const isInView = start + duration >= this.from && start + duration <= this.from + this.span;
		const fixed = fixedNs || (isInView ? start + duration : this.from + this.span / 2);
		const from = fixed - (fixed - this.from) * span / this.span;

		this.span = span;
		this.moveTo(from);
	}

	describeSelected() {
		const [start, duration, site, wait] = this.callAt(this.track, this.index);
		const messages = this.messages.filter(message => this.isOfSelected(message));
		const sentences = messages.slice(0, MAX_NAMED_MESSAGES).map(([fromTrack, send, toTrack, , bytes]) =>
			fromTrack === this.track && send === this.index ?
				`Sent ${formatCount(bytes)} B to ${this.tracks[toTrack].name}.` :
				`Received ${formatCount(bytes)} B from ${this.tracks[fromTrack].name}.`);

		if (messages.length > MAX_NAMED_MESSAGES)
			sentences.push(`Further messages: ${messages.length - MAX_NAMED_MESSAGES}.`);
		if (wait)
			sentences.unshift(`Waited ${formatSeconds(wait / 1e9)} for the sender to begin.`);
		return [`${this.tracks[this.track].name} on ${this.tracks[this.track].host}: ${this.sites[site].name} at ` +
			`${this.sites[site].where}, from ${formatSeconds(start / 1e9, 1e-6)} for ${formatSeconds(duration / 1e9)}.`,
		...sentences].join(" ");
	}

	select(track, index) {
		this.track = track;
		this.index = clamp(index, 0, this.tracks[track].calls.length - 1);
		const [start, duration] = this.callAt(track, this.index);
		const isInView = start + duration >= this.from && start <= this.from + this.span;

		this.show(this.describeSelected());
		this.moveTo(isInView ? this.from : start - this.span / 2);
	}

	selectNearest(row, ns) {
		const track = clamp(row, 0, this.tracks.length - 1);
		const distances = this.tracks[track].calls.map(([start, duration]) => Math.abs(ns - clamp(ns, start, start + duration)));

		this.select(track, distances.indexOf(distances.reduce((a, b) => Math.min(a, b))));
	}

	move(down, right) {
		if (this.track === null)
			this.selectNearest(0, this.from);
		else if (down)
			this.selectNearest(this.track + down, this.callAt(this.track, this.index)[0]);
		else
			this.select(this.track, this.index + right);
	}
}

/* A press that moves drags the view, and one that stays selects a call. */
function followPointer(timeline) {
	const canvas = timeline.canvas;
	let press = null;

	canvas.onpointerdown = event => {
		press = {x: event.clientX, from: timeline.from, hasMoved: false};
		canvas.setPointerCapture(event.pointerId);
	};
	canvas.onpointermove = event => {
		if (press && (press.hasMoved || Math.abs(event.clientX - press.x) > 4)) {
			press.hasMoved = true;
			timeline.moveTo(press.from - (event.clientX - press.x) / timeline.widthPx * timeline.span);
		}
	};
	canvas.onpointerup = event => {
		const y = event.clientY - canvas.getBoundingClientRect().top;

		if (press && !press.hasMoved)
			timeline.selectNearest(Math.floor((y - AXIS_PX) / ROW_PX), timeline.timeAt(event.clientX));
		press = null;
	};
	canvas.onpointercancel = () => press = null;
	canvas.ondblclick = event => timeline.zoom(4, timeline.timeAt(event.clientX));
}

enhance("[data-timeline]", frame => {
	const timeline = new Timeline(frame);
	const zoomIn = () => timeline.zoom(4);
	const zoomOut = () => timeline.zoom(0.25);
	const reset = () => timeline.zoom(0);
	const earlier = () => timeline.moveTo(timeline.from - timeline.span / 2);
	const later = () => timeline.moveTo(timeline.from + timeline.span / 2);

	frame.before(element("p", {className: "controls"}, button("Zoom in", zoomIn), button("Zoom out", zoomOut),
		button("Earlier", earlier), button("Later", later), button("Show all", reset), timeline.arrowNote));
	followPointer(timeline);
	onKeys(frame, {
		"ArrowUp": () => timeline.move(-1, 0),
		"ArrowDown": () => timeline.move(1, 0),
		"ArrowLeft": () => timeline.move(0, -1),
		"ArrowRight": () => timeline.move(0, 1),
		"+": zoomIn, "=": zoomIn, "Enter": zoomIn, "-": zoomOut, "Escape": reset,
		"PageUp": earlier, "PageDown": later,
	});
	timeline.draw();
	new ResizeObserver(() => timeline.draw()).observe(timeline.canvas);
	matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => timeline.draw());
});
