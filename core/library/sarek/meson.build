engine_sources += files('sarek.c')
engine_sources += embed.process(
  'backend_error.ml',
  'framework_sig.ml',
  'integer_power.ml',
  'kirc_types.ml',
  'math.ml',
  'plugins.ml',
  'sarek_device.ml',
  'sarek_execute.ml',
  'sarek_float32.ml',
  'sarek_float64.ml',
  'sarek_int32.ml',
  'sarek_int64.ml',
  'sarek_ir.ml',
  'sarek_vector.ml',
  'transfer.ml',
)
