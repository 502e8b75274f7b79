/* Sorts, filters and folds the tables. A table's items are its rows or, if it has the class
 * "groups", its <tbody> elements, each of which is a row with the details that belong to it. */
/* global enhance, element, button, formatCount */
"use strict";

const UNFOLDED_ITEMS = 15;
const MIN_ITEMS_TO_FILTER = 4;
const collator = new Intl.Collator("en", {numeric: true});

function cellsOf(item) {
	return (item.rows ? item.rows[0] : item).cells;
}

/* Numbers start with the largest, and text with the first. Unknown numbers always come last. */
function sortItems(items, heading) {
	const isNumber = heading.matches(".number, .cause");
	const before = heading.getAttribute("aria-sort");
	const ascends = before ? before === "descending" : !isNumber;
	const sign = ascends ? 1 : -1;
	const keys = new Map(items.map(item => {
		const cell = cellsOf(item)[heading.cellIndex];

		return [item, isNumber ? parseFloat(cell.dataset.value) : cell.textContent];
	}));
	const compare = isNumber ?
		(a, b) => isNaN(a) - isNaN(b) || sign * (a - b) || 0 :
		(a, b) => sign * collator.compare(a, b);

	for (const other of heading.parentNode.cells)
		other.removeAttribute("aria-sort");
	heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");
	items.sort((a, b) => compare(keys.get(a), keys.get(b)));
	for (const item of items)
		item.parentNode.append(item);
}

/* RANGES is as in "0-3,8". */
function rangesContain(ranges, number) {
	return ranges.split(",").map(range => range.split("-"))
		.some(([first, last = first]) => +first <= number && number <= +last);
}

/* An item must have each word of QUERY in its text. In a table of nodes, "rank 7" finds the node
 * that has that rank. */
function matchesQuery(item, query) {
	const rank = /^rank\s*(\d+)$/.exec(query);

	if (rank && item.dataset.ranks)
		return rangesContain(item.dataset.ranks, +rank[1]);
	if (!item.searchedText) {
		const parts = [...cellsOf(item), ...item.querySelectorAll("summary .place, .callers")];

		item.searchedText = parts.map(part => part.textContent).join(" ").toLowerCase();
	}
	return query.split(/\s+/).every(word => item.searchedText.includes(word));
}

function addFilterAndFold(table, items) {
	const filter = element("input", {type: "search", placeholder: table.dataset.filter || "Filter"});
	const count = element("span", {className: "quiet"});
	const unfold = button("", () => setFolded(!isFolded));
	let isFolded = true;

	function update() {
		const query = filter.value.trim().toLowerCase();
		let found = 0;

		for (const item of items) {
			item.hidden = query !== "" && !matchesQuery(item, query);
			item.classList.toggle("folded", !item.hidden && ++found > UNFOLDED_ITEMS && isFolded);
		}
		count.textContent = query ? `${formatCount(found)} of ${formatCount(items.length)} rows match` : "";
		unfold.hidden = found <= UNFOLDED_ITEMS;
		unfold.textContent = isFolded ? `Show all ${formatCount(found)} rows` : "Show fewer rows";
	}

	function setFolded(folded) {
		isFolded = folded;
		update();
	}

	filter.setAttribute("aria-label", "Filter the table");
	count.setAttribute("role", "status");
	unfold.className = "unfold";
	filter.oninput = update;
	table.addEventListener("reveal", event => {
		filter.value = "";
		setFolded(isFolded && items.indexOf(event.target) < UNFOLDED_ITEMS);
	});
	table.before(element("p", {className: "controls"}, filter, count));
	table.after(unfold);
	update();
	return update;
}

enhance("table.sortable", table => {
	const items = [...table.matches(".groups") ? table.tBodies : table.tBodies[0].rows];
	const update = items.length >= MIN_ITEMS_TO_FILTER ? addFilterAndFold(table, items) : () => {};

	for (const heading of table.tHead.rows[0].cells) {
		/* On a narrow screen, each row is a card whose cells repeat their headings. */
		for (const item of items)
			cellsOf(item)[heading.cellIndex].dataset.label = heading.textContent;
		heading.replaceChildren(button(heading.textContent, () => {
			sortItems(items, heading);
			update();
		}));
	}
});
