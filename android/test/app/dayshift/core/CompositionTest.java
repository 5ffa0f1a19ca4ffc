package app.dayshift.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.Before;
import org.junit.Test;

/** Views and controllers are given their services, and only the composition root makes one. */
public final class CompositionTest {
  private static final String ROOT = "CompositionRoot.java";
  private static final String SERVICES = "SpeechRecognition|SpeechOutput|AudioFocus|WakeWord";
  private static final Pattern PLATFORM = Pattern.compile("app\\.dayshift\\.platform"
      + "|android\\.(speech|security|service\\.voice|media\\.(?!AudioManager;))|getSystemService");

  private final Map<String, String> sources = new TreeMap<>();
  private final List<String> implementations = new ArrayList<>();

  /** Reads the app's source, and finds each class that is one of the four services. */
  @Before
  public void read() throws IOException {
    Path folder = Path.of("src/app/dayshift");
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.filter(Files::isRegularFile).toArray(Path[]::new)) {
        sources.put(folder.relativize(path).toString(), Files.readString(path));
      }
    }
    Matcher found = Pattern.compile("class (\\w+)[^{;]*implements[^{]*\\b(" + SERVICES + ")[ ,]")
        .matcher(String.join("\n", sources.values()));
    while (found.find()) {
      implementations.add(found.group(1));
    }
  }

  private boolean breaksTheRule(String file, String source) {
    String made =
        "new\\s+([\\w.]+\\.)?(" + SERVICES + "|" + String.join("|", implementations) + ")";
    boolean makesOne = Pattern.compile(made + "\\s*\\(").matcher(source).find();
    boolean reachesOne = !file.startsWith("platform/") && PLATFORM.matcher(source).find();
    return !file.equals(ROOT) && (makesOne || reachesOne);
  }

  @Test
  public void onlyTheRootMakesAService() {
    sources.forEach((file, source) -> assertFalse(file, breaksTheRule(file, source)));
    assertEquals(implementations.toString(), 4, implementations.size());
    for (String name : implementations) {
      assertTrue(name, sources.get(ROOT).contains("new " + name + "("));
    }
  }

  @Test
  public void eachWayToBreakTheRuleIsSeen() {
    for (String source : List.of("import android.speech.tts.TextToSpeech;",
        "new AndroidAudioFocus(this, threads)", "new app.dayshift.core.RecognisedWakeWord(a, b)",
        "getSystemService(AUDIO_SERVICE)", "new android.media.AudioRecord()", "new WakeWord() {")) {
      assertTrue(source, breaksTheRule("ui/Screen.java", source));
    }
  }

  /** The compiler cannot check this override, since its class library is older than the method. */
  @Test
  public void everyWebViewClientOutlivesItsRenderer() {
    String override = "public boolean onRenderProcessGone(WebView view, RenderProcessGoneDetail";
    sources.forEach((file, source) ->
        assertEquals(file, source.contains("extends WebViewClient"), source.contains(override)));
  }

  @Test
  public void thePagesGetNoBridgeIntoTheAppAndIgnoreNoCertificate() {
    Pattern opening = Pattern.compile("JavascriptInterface|onReceivedSslError|onPermissionRequest");
    sources.forEach((file, source) -> assertFalse(file, opening.matcher(source).find()));
  }
}
