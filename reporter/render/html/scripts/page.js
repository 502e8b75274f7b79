/* What all the other scripts use, and the small controls of every page. A page is complete without
 * scripts, which only add ways to explore it. They never make markup from text. */
/* exported enhance, element, button, addReadout, onKeys, clamp, formatCount, formatSeconds */
"use strict";

const enhancements = [];

/* Calls SET_UP once for each element that matches SELECTOR. For one that is folded away in a
 * <details>, that waits until it is opened, since a large page has thousands. */
function enhance(selector, setUp) {
	enhancements.push({selector, setUp, done: new WeakSet()});
}

function applyEnhancements(root) {
	for (const {selector, setUp, done} of enhancements) {
		for (const match of root.querySelectorAll(selector)) {
			if (!done.has(match) && !match.closest("details:not([open])")) {
				done.add(match);
				setUp(match);
			}
		}
	}
}

function element(tag, properties, ...children) {
	const made = Object.assign(document.createElement(tag), properties);

	made.append(...children);
	return made;
}

function button(text, onclick) {
	return element("button", {type: "button", onclick}, text);
}

/* Makes PICTURE reachable by keyboard, and adds a line beneath it that at first has HINT. Returns
 * a function that puts a value into that line. */
function addReadout(picture, hint) {
	const line = element("p", {className: "readout quiet"}, hint);

	line.setAttribute("role", "status");
	picture.tabIndex = 0;
	picture.setAttribute("role", "application");
	picture.after(line);
	return text => {
		line.textContent = text;
		line.classList.remove("quiet");
	};
}

/* ACTIONS has a function under the name of each key that TARGET responds to. */
function onKeys(target, actions) {
	target.addEventListener("keydown", event => {
		if (actions[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey) {
			event.preventDefault();
			actions[event.key]();
		}
	});
}

function clamp(number, min, max) {
	return Math.max(min, Math.min(max, number));
}

function formatCount(number) {
	return number.toLocaleString("en-US");
}

/* The result has about three digits, or more if it takes them to show a difference of STEP. */
function formatSeconds(seconds, step = seconds / 100) {
	const [unit, size] = [["s", 1], ["ms", 1e-3], ["us", 1e-6]].find(([, s]) => seconds >= s) || ["ns", 1e-9];
	const decimals = size > 1e-9 ? Math.ceil(Math.log10(size / step) - 1e-9) : 0;

	return seconds ? `${(seconds / size).toFixed(clamp(decimals, 0, 9))} ${unit}` : "0 s";
}

/* A link may lead to a row that a table has hidden, and whose details are the point of the link. */
function reveal(target) {
	const details = target.querySelector(":scope > .more details");

	target.dispatchEvent(new Event("reveal", {bubbles: true}));
	if (details)
		details.open = true;
}

enhance("a[href^='#']", link => {
	link.addEventListener("click", () => reveal(document.getElementById(link.hash.slice(1))));
});

enhance(".to-copy", text => {
	const copy = button("Copy", async () => {
		getSelection().selectAllChildren(text);
		await navigator.clipboard.writeText(text.textContent);
		copy.textContent = "Copied";
	});

	copy.className = "copy";
	copy.onblur = () => copy.textContent = "Copy";
	text.after(copy);
});

document.addEventListener("DOMContentLoaded", () => {
	const target = document.getElementById(location.hash.slice(1));

	/* A <details> that starts open toggles while the page is being parsed, and may lack its content then. */
	document.addEventListener("toggle", event => applyEnhancements(event.target), true);
	applyEnhancements(document);
	if (target) {
		reveal(target);
		target.scrollIntoView();
	}
});
