/* Builds the templates into the program, as the array html_templates that template.c reads. For
 * each file it has the name, a NUL, the text and a NUL. One more NUL ends the array.
 *
 * A new template goes into the list below, and into HTML_TEMPLATES in reporter/Makemodule.am. */
	.section .rodata
	.globl html_templates
html_templates:
	.irp name, group_table.html, head.html, job.html, job_table.html, list.html, nodes.html, \
		run.html, sample_and_trace.html, site.html, site_charts.html, style.css, waste_bar.html
	.asciz "\name"
	.incbin "reporter/render/html/\name"
	.byte 0
	.endr
	.byte 0

	.section .note.GNU-stack, "", %progbits
