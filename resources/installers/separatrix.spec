# scripts/linux/rpm.js defines the app's macros. The layout is that of the deb.
%global home /opt/Separatrix

# The binaries are shipped as they were tested, and their libraries are offered to no other package.
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none
%global __provides_exclude_from ^%{home}/
%global __requires_exclude ^lib(duckdb|ffmpeg)\\.so
%global _binary_payload w9.zstdio

Name: separatrix
Version: %{app_version}
Release: 1
Summary: Signal/background classifiers for physicists
License: NOASSERTION
Recommends: xdg-utils

%description
%{app_description}

%install
mkdir -p "%{buildroot}"
cd "%{buildroot}"
mkdir -p opt usr/bin usr/share/applications usr/share/mime/packages
cp -r "%{app_folder}" .%{home}
chmod -R u+w,go=rX .%{home}
ln -s ../..%{home}/resources/bin/separatrix ../..%{home}/separatrix-app usr/bin

for icon in "%{icons}"/*x*.png; do
  install -D -m 644 "$icon" "usr/share/icons/hicolor/$(basename "$icon" .png)/apps/separatrix-app.png"
done

cat >usr/share/applications/separatrix.desktop <<'END'
[Desktop Entry]
Name=Separatrix
Exec=%{home}/separatrix-app %%U
Terminal=false
Type=Application
Icon=separatrix-app
StartupWMClass=separatrix
Comment=%{app_description}
MimeType=application/x-separatrix;
Categories=Science;
END

cat >usr/share/mime/packages/separatrix-app.xml <<'END'
<?xml version="1.0" encoding="utf-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-separatrix">
    <comment>Separatrix session</comment>
    <glob pattern="*.separatrix"/>
  </mime-type>
</mime-info>
END

# Chromium's sandbox needs this where users may not make namespaces.
chmod 4755 .%{home}/chrome-sandbox

%files
%{home}
/usr/bin/*
/usr/share/applications/*
/usr/share/icons/hicolor/*/apps/*
/usr/share/mime/packages/*
