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

jupyter_deps = [
  dependency('jansson'),
  dependency('libsodium'),
  dependency('libzmq'),
  dependency('uuid'),
]
