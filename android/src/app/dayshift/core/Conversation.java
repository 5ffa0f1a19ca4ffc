package app.dayshift.core;

import app.dayshift.core.SpeechRecognition.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONObject;

/** The controller of the conversation screen. It outlives its view, which rotation replaces. */
public final class Conversation {
  private static final int MAX_LINES = 100;
  private static final String NO_MICROPHONE =
      "Dayshift may not use the microphone. Allow it in Settings, or type.";

  /** What the conversation is busy with. */
  public enum Phase {
    IDLE,
    LISTENING,
    WAITING,
    SPEAKING
  }

  /** What the user can do about a notice. */
  public enum Remedy {
    NONE,
    RETRY,
    OPEN_SETTINGS,
    ALLOW_ONLINE_SPEECH
  }

  /** Shows the controller's state. */
  public interface View {
    void show(Conversation conversation);

    /** Asks the user, whose answer goes to {@link Conversation#microphoneAnswered}. */
    void askForMicrophone();
  }

  /** One side's words. */
  public static final class Line {
    public final String text;
    public final boolean isUsers;

    Line(String text, boolean isUsers) {
      this.text = text;
      this.isUsers = isUsers;
    }
  }

  private final Voice voice;
  private final Device device;
  private final Client client;
  private final Threads threads;
  private final List<Line> lines = new ArrayList<>();
  private View view;
  private boolean isInFront;
  private Account account;
  private Phase phase = Phase.IDLE;
  private Turn turn;
  private String state = "";
  private boolean isInDoubt;
  private String workspace = "";
  private String heardSoFar = "";
  private String notice = "";
  private Remedy remedy = Remedy.NONE;
  private boolean asksForWakeWord;

  /** A conversation with the server that {@code client} is signed in to. */
  public Conversation(Voice voice, Device device, Client client, Threads threads) {
    this.voice = voice;
    this.device = device;
    this.client = client;
    this.threads = threads;
  }

  public List<Line> lines() {
    return Collections.unmodifiableList(lines);
  }

  public Phase phase() {
    return phase;
  }

  /** The workspace that the last reply came from, or empty text. */
  public String workspace() {
    return workspace;
  }

  public String heardSoFar() {
    return heardSoFar;
  }

  /** What went wrong last, or empty text. */
  public String notice() {
    return notice;
  }

  public Remedy remedy() {
    return remedy;
  }

  public boolean isSignedIn() {
    return client.account() != null;
  }

  public boolean isWakeWordOn() {
    return device.isWakeWordWanted() && device.isMicrophoneAllowed();
  }

  public boolean isOnlineSpeechAllowed() {
    return device.isOnlineSpeechAllowed();
  }

  /** Shows every change in {@code next}. Another account's conversation is forgotten first. */
  public void attach(View next) {
    view = next;
    isInFront = true;
    if (account != client.account()) {
      account = client.account();
      turn = null;
      state = "";
      workspace = "";
      lines.clear();
      rest("", Remedy.NONE);
    } else if (phase == Phase.IDLE) {
      boolean isMended = remedy == Remedy.OPEN_SETTINGS && device.isMicrophoneAllowed();
      rest(isMended ? "" : notice, isMended ? Remedy.NONE : remedy);
    } else {
      show();
    }
  }

  /** Unless the view is only being rotated, the microphone closes and the voice falls silent. */
  public void detach(View leaving, boolean isRotating) {
    if (view != leaving) {
      return;
    }
    view = null;
    isInFront = isRotating;
    if (!isRotating) {
      interrupt(notice, remedy);
    }
  }

  /** The talk button: it starts to listen, even over a reply, or ends the utterance. */
  public void talk() {
    if (phase == Phase.LISTENING) {
      voice.recognition.finish();
    } else if (!device.isMicrophoneAllowed()) {
      askForMicrophone(false);
    } else if (phase != Phase.WAITING) {
      listen(false);
    }
  }

  /** Sends typed words, whose reply is shown and not spoken. Says whether they were taken. */
  public boolean type(String text) {
    boolean isTaken = phase != Phase.WAITING && !text.trim().isEmpty();
    if (isTaken) {
      say(text.trim(), false);
    }
    return isTaken;
  }

  /** Sends the turn that failed again. The server carries out a repeated yes only once. */
  public void retry() {
    if (remedy == Remedy.RETRY) {
      send(turn);
    }
  }

  /** Switches the wake word, which listens only while the conversation is on the screen. */
  public void setWakeWord(boolean wanted) {
    if (wanted && !device.isMicrophoneAllowed()) {
      askForMicrophone(true);
      return;
    }
    device.setWakeWordWanted(wanted);
    if (phase == Phase.IDLE) {
      rest("", Remedy.NONE);
    }
  }

  /** Says whether speech may leave the phone. Whatever is being heard or said stops. */
  public void allowOnlineSpeech(boolean allowed) {
    device.setOnlineSpeechAllowed(allowed);
    interrupt("", Remedy.NONE);
  }

  /** Goes on with what the microphone was asked for. */
  public void microphoneAnswered() {
    if (!device.isMicrophoneAllowed()) {
      interrupt(NO_MICROPHONE, Remedy.OPEN_SETTINGS);
    } else if (asksForWakeWord) {
      setWakeWord(true);
    } else if (isInFront && phase != Phase.LISTENING) {
      talk();
    }
  }

  private void askForMicrophone(boolean forWakeWord) {
    asksForWakeWord = forWakeWord;
    show();
    view.askForMicrophone();
  }

  /** Silence after a question of ours is no fault: the user may answer later. */
  private void listen(boolean isFollowUp) {
    if (!takeFocus()) {
      rest("The microphone is in use, as it is during a call.", Remedy.NONE);
      return;
    }
    enter(Phase.LISTENING, "", Remedy.NONE);
    voice.recognition.listen(isOnlineSpeechAllowed(), new SpeechRecognition.Listener() {
      @Override
      public void heardSoFar(String text) {
        heardSoFar = text;
        show();
      }

      @Override
      public void heard(String text) {
        say(text, true);
      }

      @Override
      public void failed(Failure failure) {
        boolean isSilence = isFollowUp && failure == Failure.NOTHING_HEARD;
        rest(isSilence ? "" : explain(failure), remedyFor(failure));
      }
    });
  }

  private static Remedy remedyFor(Failure failure) {
    switch (failure) {
      case NOT_ALLOWED:
        return Remedy.OPEN_SETTINGS;
      case NOT_ON_DEVICE:
        return Remedy.ALLOW_ONLINE_SPEECH;
      default:
        return Remedy.NONE;
    }
  }

  private static String explain(Failure failure) {
    switch (failure) {
      case NOTHING_HEARD:
        return "I didn't hear anything. Tap Talk to try again.";
      case NOT_ALLOWED:
        return NO_MICROPHONE;
      case NO_NETWORK:
        return "Speech recognition needs the network, or English installed for use offline.";
      case NOT_ON_DEVICE:
        return "This phone cannot recognise English by itself. Type, or allow online speech.";
      case BUSY:
        return "The microphone is busy. Try again.";
      default:
        return "This phone has no speech recognition for English that works. You can type.";
    }
  }

  private boolean takeFocus() {
    return voice.focus.acquire(new AudioFocus.Listener() {
      @Override
      public void lost(boolean toCall) {
        // The recogniser takes the focus for itself while it listens.
        if (toCall || phase == Phase.SPEAKING) {
          interrupt(toCall ? "Stopped for a call." : "", Remedy.NONE);
        }
      }
    });
  }

  /** Stops all sound. A turn that is on its way is still shown, since it may change something. */
  private void interrupt(String why, Remedy cure) {
    if (phase == Phase.WAITING) {
      turn.isSpoken = false;
      voice.focus.release();
    } else {
      rest(why, cure);
    }
  }

  private void say(String text, boolean isSpoken) {
    add(new Line(text, true));
    send(new Turn(text, isSpoken));
  }

  private void send(Turn next) {
    turn = next;
    enter(Phase.WAITING, "", Remedy.NONE);
    next.start(threads, 0);
  }

  private void speak(String text, boolean expectsAnswer) {
    if (!takeFocus()) {
      rest(notice, remedy);
      return;
    }
    enter(Phase.SPEAKING, notice, remedy);
    voice.output.speak(text, isOnlineSpeechAllowed(), new SpeechOutput.Listener() {
      @Override
      public void ended(boolean wasSpoken) {
        // A question that was not heard must not be answered by whatever is said next.
        if (wasSpoken && expectsAnswer) {
          listen(true);
        } else if (wasSpoken || !notice.isEmpty()) {
          rest(notice, remedy);
        } else {
          boolean online = isOnlineSpeechAllowed();
          rest("This phone has no English voice that works" + (online ? "" : " offline")
              + ", so replies are only shown.", online ? remedy : Remedy.ALLOW_ONLINE_SPEECH);
        }
      }
    });
  }

  private void rest(String why, Remedy cure) {
    enter(Phase.IDLE, why, cure);
    voice.focus.release();
    if (!isInFront || !isSignedIn() || !isWakeWordOn()) {
      return;
    }
    voice.wakeWord.start(isOnlineSpeechAllowed(), new WakeWord.Listener() {
      @Override
      public void woken(String command) {
        if (command.isEmpty()) {
          listen(false);
        } else if (takeFocus()) {
          say(command, true);
        } else {
          rest(notice, remedy);
        }
      }

      @Override
      public void failed(Failure failure) {
        device.setWakeWordWanted(false);
        rest("The wake word is off. " + explain(failure), Remedy.NONE);
      }
    });
  }

  /** Every phase starts in silence, so that the app never listens to itself. */
  private void enter(Phase next, String why, Remedy cure) {
    voice.wakeWord.stop();
    voice.recognition.cancel();
    voice.output.stop();
    phase = next;
    heardSoFar = "";
    notice = why;
    remedy = cure;
    show();
  }

  private void add(Line line) {
    lines.add(line);
    if (lines.size() > MAX_LINES) {
      lines.remove(0);
    }
  }

  private void show() {
    if (view != null) {
      view.show(this);
    }
  }

  /** One sentence, on its way to the server. */
  private final class Turn extends Job<JSONObject> {
    private final Account speaker = account;
    private final Map<String, String> arguments = new LinkedHashMap<>();
    private final boolean cancelsFirst = isInDoubt;
    private boolean isSpoken;

    Turn(String text, boolean isSpoken) {
      this.isSpoken = isSpoken;
      arguments.put("text", text);
      arguments.put("state", state);
      arguments.put("timezone", device.timeZone());
    }

    @Override
    JSONObject work() throws Problem {
      if (speaker == null) {
        throw new Problem(Problem.Kind.SIGNED_OUT, "Nobody is signed in.");
      }
      Map<String, String> sent = new LinkedHashMap<>(arguments);
      if (cancelsFirst) {
        Map<String, String> cancel = new LinkedHashMap<>(arguments);
        cancel.put("text", "cancel");
        sent.put("state", Http.text(client.call(speaker, "voice_turn", cancel), "state"));
      }
      return client.call(speaker, "voice_turn", sent);
    }

    @Override
    boolean isWanted() {
      return turn == this;
    }

    @Override
    void succeeded(JSONObject answer) {
      state = Http.text(answer, "state");
      isInDoubt = false;
      workspace = Http.text(answer, "workspace");
      add(new Line(Http.text(answer, "reply"), false));
      if (isSpoken) {
        speak(Http.text(answer, "reply"), answer.optBoolean("expects_answer"));
      } else {
        rest("", Remedy.NONE);
      }
    }

    @Override
    void failed(Problem problem) {
      if (problem.kind == Problem.Kind.SIGNED_OUT) {
        client.forget(speaker);
      }
      // The server may not have heard a "no", so a later "yes" must find nothing waiting.
      // The state stays, since it holds the workspace that was switched to.
      isInDoubt = !state.isEmpty();
      rest(problem.getMessage(), problem.kind == Problem.Kind.PASSING ? Remedy.RETRY : Remedy.NONE);
      if (isSpoken && isSignedIn()) {
        speak("Sorry, I got no answer from the server.", false);
      }
    }
  }
}
