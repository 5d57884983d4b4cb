jupyter_sources = files(
  'connection.c',
  'execute.c',
  'history.c',
  'install.c',
  'message.c',
  'mime.c',
  'output.c',
  'publisher.c',
  'requests.c',
  'server.c',
  'text.c',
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
