// The scenes. Each is listed in main.c.
#ifndef BW_BENCH_SCENES_H
#define BW_BENCH_SCENES_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

void scene_free(void);
void scene_tree(void);
void scene_churn(void);
void scene_carnage(void);
void scene_game(void);
void scene_knives(void);
void scene_changes(void);
void scene_fields(void);
void scene_interception(void);
void scene_features(void);
void scene_formulas(void);
void scene_cliffs(void);
void scene_sparse(void);
void scene_stragglers(void);
void scene_horde(void);
void scene_terrain(void);
void scene_threads(void);
void scene_trails(void);
void scene_crowd(void);
void scene_rollback(void);
void scene_bulletml(void);
void scene_gpu(void);
void scene_memory(void);
void scene_scaling(void);

BW_END_DECLS

#endif
