engine_sources += files('maths.c', 'rand.c')
engine_sources += embed.process('maths_constants.ml', 'maths_exp.ml', 'maths_parts.ml', 'maths_rand.ml', 'maths_trig.ml')
