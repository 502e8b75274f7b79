/* Builds the templates, the style sheet and the scripts into the program, as the array
 * html_templates that template.c reads. For each file it has the name, a NUL, the text and a NUL.
 * One more NUL ends the array.
 *
 * A new file goes into a list below, and into HTML_FILES in reporter/Makemodule.am. */
	.macro embed folder, names:vararg
	.irp name, \names
	.asciz "\name"
	.incbin "reporter/render/html/\folder/\name"
	.byte 0
	.endr
	.endm

	.section .rodata
	.globl html_templates
html_templates:
	embed templates, call_sites.html, chart.html, diff.html, diff_figures.html, group_table.html, \
		head.html, history.html, job.html, job_table.html, list.html, matrix.html, \
		nodes.html, period.html, ranks.html, run.html, samples.html, scaling.html, site.html, \
		style.css, suspects.html, tile.html, trace.html
	embed scripts, charts.js, flames.js, matrix.js, page.js, tables.js, timeline.js
	.byte 0

	.section .note.GNU-stack, "", %progbits
