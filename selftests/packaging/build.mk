# SPDX-License-Identifier: GPL-2.0-only
# The tests of installation.

NATIVE_TESTS += $(addprefix selftests/packaging/,install.sh manuals.sh)
NATIVE_PACKAGES += mandoc pkgconf
NATIVE_PROGRAMS += $(MKPAGE)

FULL_TESTS += $(addprefix selftests/packaging/,dkms.sh source.sh deb.sh rpm.sh)
FULL_PACKAGES += $(DEB_PACKAGES) e2fsprogs lintian mmdebstrap rpm
FULL_PROGRAMS += $(KERNEL_SOURCE)
