# The Android app: its APK, its lint, and its plain Java against real servers.

OUTSIDE_PARTS+=" android"

# Debian 11 was the last to package Android's class library and dexer. Both are plain Java.
ANDROID_PACKAGES=(libandroid-23-java=6.0.1+r72-6 dalvik-exchange=10.0.0+r36-1)
ANDROID_CHECKSUMS="\
8af1b6df556971dda0a6da3536ea526a838e0c363afcdd454213d8bce94793e3  libandroid-23-java_6.0.1+r72-6_all.deb
8fc128db7c27253d963eb9b33de79b197162a4749d2ba69019b2fd0664cbd7fe  dalvik-exchange_10.0.0+r36-1_all.deb"
ANDROID_OUT=$ROOT/android/build
JAVA_TEST_JARS=/usr/share/java/junit4.jar:/usr/share/java/com.android.json.jar

# Downloads those packages into the current folder, with lists that leave the system's alone.
download_from_debian_11() {
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || die "Missing: an Android SDK." "Install one, and set ANDROID_HOME."
  mkdir -p apt/{lists,cache/archives}/partial
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bullseye main" >apt/list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/apt/list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache")
  { "${apt[@]}" update && "${apt[@]}" download "${ANDROID_PACKAGES[@]}"; } >&2 ||
    die "Your Debian mirror did not give: ${ANDROID_PACKAGES[*]}." \
      "Install an Android SDK, and set ANDROID_HOME."
  sha256sum --check --quiet <<<"$ANDROID_CHECKSUMS" || die "An Android package is not the pinned one."
  rm -rf apt
}

# Unpacks those packages in the folder $1. A system that still offers them gives its own.
fetch_android_packages() (
  local package
  apt_prepare "an Android SDK (set ANDROID_HOME)"
  say "Fetching Android's class library into $1"
  rm -rf "$1"
  mkdir -p "$1"
  cd "$1" || exit
  if apt_offers libandroid-23-java && apt_offers dalvik-exchange; then
    apt-get -qq download libandroid-23-java dalvik-exchange >&2
  else
    download_from_debian_11
  fi
  for package in ./*.deb; do dpkg-deb -x "$package" .; done
  rm ./*.deb
  touch .complete
)

# newest FOLDER PATTERN: the last match, by version.
newest() { compgen -G "$1/$2" | sort -V | tail -n 1 || true; }

# Sets ANDROID_JAR, ANDROID_RESOURCES and ANDROID_DEXER, and puts the build tools on PATH.
need_android() {
  javac -version >/dev/null 2>&1 || apt_install "a Java compiler" default-jdk-headless
  local sdk tools
  for sdk in "${ANDROID_HOME:-}" "${ANDROID_SDK_ROOT:-}" "$HOME/Android/Sdk" "$HOME/Library/Android/sdk"; do
    [[ -n $sdk ]] || continue
    ANDROID_JAR=$sdk/platforms/android-34/android.jar
    [[ -e $ANDROID_JAR ]] || ANDROID_JAR=$(newest "$sdk" 'platforms/android-[3-9][0-9]*/android.jar')
    tools=$(newest "$sdk" 'build-tools/*/d8')
    if [[ -n $ANDROID_JAR && -n $tools ]]; then
      ANDROID_RESOURCES=$ANDROID_JAR ANDROID_DEXER=$tools PATH=$(dirname "$tools"):$PATH
      return
    fi
  done
  sdk=$CACHE/android-23
  ANDROID_RESOURCES=/usr/share/android-framework-res/framework-res.apk
  if ! { have aapt && have zipalign && have apksigner && [[ -e $ANDROID_RESOURCES ]]; }; then
    apt_install "Android's build tools (or set ANDROID_HOME)" \
      aapt apksigner zipalign android-framework-res
  fi
  if [[ ! -e $sdk/.complete ]]; then fetch_android_packages "$sdk"; fi
  ANDROID_JAR=$sdk/usr/share/java/com.android.android-23.jar
  ANDROID_DEXER=$sdk/usr/share/java/com.android.dx.jar
}

# compile_java FOLDER ARGUMENTS...
compile_java() {
  mkdir -p "$1"
  javac -encoding UTF-8 -Xlint:all,-options,-path,-classfile -Werror -d "$@"
}

dex_android() {
  if [[ $ANDROID_DEXER == *.jar ]]; then
    java -cp "$ANDROID_DEXER" com.android.dx.command.Main --dex --min-sdk-version=26 \
      --output=classes.dex classes
  else
    find classes -name '*.class' -exec \
      "$ANDROID_DEXER" --release --min-api 26 --lib "$ANDROID_JAR" --output . {} +
  fi
}

# Android updates an app only with the key that first signed it, so one that is made here is kept.
sign_android() {
  local keystore=${DAYSHIFT_ANDROID_KEYSTORE:-$CACHE/android.p12}
  export DAYSHIFT_ANDROID_KEYSTORE_PASSWORD=${DAYSHIFT_ANDROID_KEYSTORE_PASSWORD:-android}
  if [[ -z ${DAYSHIFT_ANDROID_KEYSTORE:-} && ! -e $keystore ]]; then
    mkdir -p "$CACHE"
    (umask 077 && keytool -genkeypair -keystore "$keystore" -alias dayshift -keyalg RSA \
      -keysize 3072 -validity 10000 -dname CN=Dayshift \
      -storepass:env DAYSHIFT_ANDROID_KEYSTORE_PASSWORD)
  fi
  apksigner sign --ks "$keystore" --ks-pass env:DAYSHIFT_ANDROID_KEYSTORE_PASSWORD --out "$2" "$1"
  apksigner verify "$2"
}

build_android() (
  local source=$ROOT/android work=$ANDROID_OUT/apk version major minor patch lint=()
  version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")
  IFS=.- read -r major minor patch _ <<<"$version"
  rm -rf "$work" "$ANDROID_OUT/dayshift.apk"
  mkdir -p "$work/generated"
  cd "$work" || exit
  aapt package -0 arsc -M "$source/AndroidManifest.xml" -S "$source/res" -I "$ANDROID_RESOURCES" \
    --version-name "$version" --version-code $((major * 1000000 + minor * 1000 + patch)) \
    -m -J generated -F unsigned.apk
  # A newer class library deprecates what API 23 has no other way to do.
  [[ $ANDROID_DEXER == *.jar ]] || lint=(-Xlint:-deprecation)
  compile_java classes -source 8 -target 8 -bootclasspath "$ANDROID_JAR" ${lint[@]+"${lint[@]}"} \
    -sourcepath "$source/stubs" -implicit:none \
    generated/app/dayshift/R.java "$source"/src/app/dayshift/{,*/}*.java
  dex_android
  aapt add unsigned.apk classes.dex >/dev/null
  zipalign -p 4 unsigned.apk aligned.apk
  sign_android aligned.apk "$ANDROID_OUT/dayshift.apk"
)

task_android() {
  need_android
  build_android
  say "Built $ANDROID_OUT/dayshift.apk"
}

# Without Android's class library, so that the controllers cannot come to need it.
test_android() {
  rm -rf "$ANDROID_OUT/test"
  compile_java "$ANDROID_OUT/test" -cp "$JAVA_TEST_JARS" android/{src,test}/app/dayshift/core/*.java
  CLASSPATH=$ANDROID_OUT/test:$JAVA_TEST_JARS node tests/team/android.js
}

android_needs() {
  need_android
  need_node_modules
  if ! { have checkstyle && [[ -e ${JAVA_TEST_JARS%:*} && -e ${JAVA_TEST_JARS#*:} ]]; }; then
    apt_install "Checkstyle, JUnit and Android's JSON library" checkstyle junit4 libandroid-json-java
  fi
}

android_steps() {
  step "Android APK" build_android
  step "checkstyle" checkstyle -c android/checkstyle.xml android/src android/test
  step "Android controllers" test_android
}
