subdir('interpreter')
subdir('llvm')
subdir('native')
subdir('cuda')
