# `isarek install` writes these same files, with its own path for @ISAREK@.
folder = share / 'jupyter/kernels/isarek'
# A wheel's prefix is unknown until it is unpacked, so there Jupyter fills in the kernelspec's folder.
bin = get_option('wheel') ? '{resource_dir}/../../../../bin' : get_option('prefix') / get_option('bindir')
configure_file(input: 'kernel.json', output: 'kernel.json', configuration: {'ISAREK': bin / 'isarek'}, install_dir: folder)
install_data('logo-32x32.png', 'logo-64x64.png', 'logo-svg.svg', install_dir: folder)
