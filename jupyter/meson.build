jupyter_sources = files(
  'comms.c',
  'connection.c',
  'execute.c',
  'history.c',
  'install.c',
  'message.c',
  'mime.c',
  'output.c',
  'panels.c',
  'publisher.c',
  'recording.c',
  'requests.c',
  'saved_panels.c',
  'server.c',
  'text.c',
  'widget_controls.c',
  'widget_model.c',
)
foreach name : ['kernel.json', 'logo-32x32.png', 'logo-64x64.png', 'logo-svg.svg']
  jupyter_sources += embed.process(meson.project_source_root() / 'kernelspec' / name)
endforeach

# What `isarek lessons` copies out. They are built into the executable, so that every way of installing has them.
notebooks = meson.project_source_root() / 'notebooks'
lessons = []
foreach name : [
  '00-start-here.ipynb',
  '01-first-kernel.ipynb',
  '02-mandelbrot.ipynb',
  '03-devices.ipynb',
  '04-blocks.ipynb',
  '05-finding-bugs.ipynb',
  '06-heat.ipynb',
  '07-image-filter.ipynb',
  '08-tiled-matmul.ipynb',
  '09-reduce-scan-histogram.ipynb',
  '10-huffman.ipynb',
  '11-foreign-kernels.ipynb',
  'puzzles/puzzles.ipynb',
  'puzzles/solutions.ipynb',
  'python/colab.ipynb',
]
  lessons += notebooks / name
endforeach
jupyter_sources += custom_target(
  'lessons',
  input: lessons,
  output: 'lessons.c',
  command: [embed_program, '--table', notebooks, '@INPUT@', '@OUTPUT@'],
)

jupyter_deps = [
  dependency('jansson'),
  dependency('libsodium'),
  dependency('libzmq'),
  dependency('uuid'),
]
