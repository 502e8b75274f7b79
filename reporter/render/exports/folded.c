#include "reporter/render/exports/folded.h"

#include "reporter/analysis/flame_graph.h"
#include "reporter/util/format.h"

void folded_print(FILE *to, const struct run *run)
{
	g_autoptr(GArray) flames = flame_graph_of(run);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) path = g_ptr_array_new();

	for (unsigned i = 0; i < flames->len; i++) {
		const struct flame_box *flame = flame_box_at(flames, i);

		g_ptr_array_add(names, g_strdelimit(format_flame(flame->name), ";", ':'));
		if (flame->own_s < 1e-6)
			continue;
		g_ptr_array_set_size(path, (int)flame->depth + 1);
		for (unsigned at = i, depth = path->len; depth-- > 0;
		     at = flame_box_at(flames, at)->parent)
			path->pdata[depth] = names->pdata[at];
		for (unsigned depth = 0; depth < path->len; depth++)
			fprintf(to, "%s%s", depth ? ";" : "", (const char *)path->pdata[depth]);
		fprintf(to, " %.0f\n", flame->own_s * 1e6);
	}
}
