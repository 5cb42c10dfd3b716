from setuptools import Extension, setup

from builder.commands import BuildCore, BuildPackage

setup(
    ext_modules=[Extension("c64emu.built.core", sources=[])],  # BuildCore generates them
    cmdclass={"build_ext": BuildCore, "build_py": BuildPackage},
)
