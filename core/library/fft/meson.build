engine_sources += files('fft.c')
engine_sources += embed.process('fft.ml', 'fft_butterflies.ml', 'fft_passes.ml', 'fft_roots.ml')
