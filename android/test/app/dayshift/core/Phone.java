package app.dayshift.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.json.JSONObject;

/** The real controllers and client, on a stand-in for the hardware whose clock the test moves. */
final class Phone implements Threads, Vault, Device, SpeechOutput, AudioFocus, Conversation.View {
  static final String TEAM = System.getenv("TEAM_SERVER");
  static final String TOKEN = System.getenv("TEAM_TOKEN");
  static final String OPEN = System.getenv("OPEN_SERVER");

  final Ear ear = new Ear();
  final Ear wakeEar = new Ear();
  final String workspace = "w" + UUID.randomUUID();
  Client client;
  SignIn signIn;
  Conversation conversation;
  String secret;
  boolean isVaultBroken;
  boolean isMicrophoneAllowed = true;
  boolean isWakeWordWanted;
  boolean isOnlineSpeechAllowed;
  boolean speaksOnline;
  boolean isInCall;
  int timesAsked;
  String saying;
  AudioFocus.Listener focus;
  private SpeechOutput.Listener speech;
  private final List<Map.Entry<Long, Runnable>> tasks = new ArrayList<>();
  private long now;

  Phone() {
    launch();
  }

  /** Signed in to a new workspace, with the conversation on the screen. */
  static Phone at(String server) {
    Phone phone = new Phone();
    phone.signIn.withToken(server, phone.workspace, TOKEN);
    phone.pass(0);
    assertEquals("", phone.signIn.problem());
    phone.conversation.attach(phone);
    return phone;
  }

  /** Starts the app anew, with only what it has stored. */
  void launch() {
    client = new Client(this);
    signIn = new SignIn(client, this);
    Voice voice = new Voice(ear, this, this, new RecognisedWakeWord(wakeEar, this));
    conversation = new Conversation(voice, this, client, this);
  }

  /** Runs all that falls due in that many seconds. */
  void pass(long seconds) {
    long end = now + seconds * 1000;
    while (!tasks.isEmpty() && tasks.get(0).getKey() <= end) {
      now = tasks.get(0).getKey();
      tasks.remove(0).getValue().run();
    }
    now = end;
  }

  String type(String text) {
    conversation.type(text);
    pass(0);
    return lastLine();
  }

  void say(String text) {
    ear.hear(text);
    pass(0);
  }

  String lastLine() {
    return conversation.lines().get(conversation.lines().size() - 1).text;
  }

  void finishSpeaking(boolean wasSpoken) {
    assertNotNull("Nothing is being said", saying);
    saying = null;
    speech.ended(wasSpoken);
  }

  void assertAtRest() {
    assertEquals(Conversation.Phase.IDLE, conversation.phase());
    assertNull(ear.listener);
    assertNull(saying);
    assertNull(focus);
  }

  /** Calls the team's server as its admin, in this phone's workspace. */
  JSONObject admin(String operation, Map<String, String> arguments) throws Problem {
    return client.call(new Account(TEAM, workspace, null, TOKEN), operation, arguments);
  }

  @Override
  public void later(long millis, Runnable task) {
    tasks.add(Map.entry(now + millis, task));
    tasks.sort(Comparator.comparing(Map.Entry::getKey));
  }

  @Override
  public void background(Runnable task) {
    later(0, task);
  }

  @Override
  public String read() {
    return secret;
  }

  @Override
  public void write(String text) throws IOException {
    if (isVaultBroken) {
      throw new IOException();
    }
    secret = text;
  }

  @Override
  public void clear() {
    secret = null;
  }

  @Override
  public boolean isMicrophoneAllowed() {
    return isMicrophoneAllowed;
  }

  @Override
  public boolean isWakeWordWanted() {
    return isWakeWordWanted;
  }

  @Override
  public void setWakeWordWanted(boolean wanted) {
    isWakeWordWanted = wanted;
  }

  @Override
  public boolean isOnlineSpeechAllowed() {
    return isOnlineSpeechAllowed;
  }

  @Override
  public void setOnlineSpeechAllowed(boolean allowed) {
    isOnlineSpeechAllowed = allowed;
  }

  @Override
  public String timeZone() {
    return "Asia/Tokyo";
  }

  @Override
  public void speak(String text, boolean online, SpeechOutput.Listener listener) {
    assertNotNull("It speaks without the focus", focus);
    assertNull("It would hear itself", ear.listener);
    assertNull("It would wake itself", wakeEar.listener);
    saying = text;
    speaksOnline = online;
    speech = listener;
  }

  @Override
  public void stop() {
    saying = null;
  }

  @Override
  public boolean acquire(AudioFocus.Listener listener) {
    focus = isInCall ? focus : listener;
    return !isInCall;
  }

  @Override
  public void release() {
    focus = null;
  }

  @Override
  public void show(Conversation shown) {}

  @Override
  public void askForMicrophone() {
    timesAsked++;
  }

  /** A recogniser that hears what the test says. */
  static final class Ear implements SpeechRecognition {
    SpeechRecognition.Listener listener;
    boolean isOnline;

    void hear(String text) {
      end().heard(text);
    }

    void fail(Failure failure) {
      end().failed(failure);
    }

    private SpeechRecognition.Listener end() {
      SpeechRecognition.Listener last = listener;
      assertNotNull("The microphone is closed", last);
      listener = null;
      return last;
    }

    @Override
    public void listen(boolean online, SpeechRecognition.Listener next) {
      isOnline = online;
      listener = next;
    }

    @Override
    public void finish() {
      hear("help");
    }

    @Override
    public void cancel() {
      listener = null;
    }
  }
}
