package app.dayshift.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import app.dayshift.core.Conversation.Phase;
import app.dayshift.core.Conversation.Remedy;
import app.dayshift.core.SpeechRecognition.Failure;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.Test;

/** The conversation screen's controller, against a real server. */
public final class ConversationTest {
  private final Phone phone = Phone.at(Phone.TEAM);
  private final Conversation conversation = phone.conversation;

  private void ask(String text) {
    conversation.talk();
    phone.say(text);
  }

  @Test
  public void aSpokenChangeIsReadBackAndItsYesNeedsNoButton() throws Exception {
    ask("Remind me to call the café on March 1 2099 at 9 am");
    assertTrue(phone.saying, phone.saying.startsWith("Add a task: call the café, due Sunday"));
    phone.finishSpeaking(true);
    phone.say("yes");
    assertEquals("Added as T-1.", phone.saying);
    phone.finishSpeaking(true);
    phone.assertAtRest();
    assertEquals(phone.workspace, conversation.workspace());
    String due = phone.admin("todo_get", Map.of("id", "T-1")).getString("due");
    long seconds = OffsetDateTime.parse(due).toEpochSecond();
    assertEquals("9 in Tokyo is midnight in UTC", 0, seconds % 86_400);
  }

  @Test
  public void typingNeedsNoMicrophoneAndMakesNoSound() {
    phone.isMicrophoneAllowed = false;
    assertFalse(conversation.type("  "));
    assertTrue(conversation.type("add a task to test"));
    assertFalse("One turn at a time", conversation.type("yes"));
    phone.pass(0);
    phone.assertAtRest();
    assertEquals("Added as T-1.", phone.type("yes"));
    assertEquals(4, conversation.lines().size());
  }

  @Test
  public void theButtonEndsAnUtteranceAndInterruptsAReply() {
    conversation.talk();
    phone.ear.listener.heardSoFar("he");
    assertEquals("he", conversation.heardSoFar());
    conversation.talk();
    phone.pass(0);
    assertEquals(Phase.SPEAKING, conversation.phase());
    conversation.talk();
    assertNull(phone.saying);
    assertNotNull(phone.ear.listener);
  }

  @Test
  public void theMicrophoneIsAskedForAndARefusalLeadsToSettings() {
    phone.isMicrophoneAllowed = false;
    conversation.talk();
    assertEquals(1, phone.timesAsked);
    conversation.microphoneAnswered();
    phone.assertAtRest();
    assertEquals(Remedy.OPEN_SETTINGS, conversation.remedy());

    conversation.detach(phone, false);
    phone.isMicrophoneAllowed = true;
    conversation.attach(phone);
    assertEquals("", conversation.notice());
    conversation.microphoneAnswered();
    assertEquals(Phase.LISTENING, conversation.phase());
  }

  @Test
  public void eachFailureToHearIsExplainedButSilenceAfterAQuestionIsNone() {
    for (Failure failure : Failure.values()) {
      conversation.talk();
      phone.ear.fail(failure);
      phone.assertAtRest();
      assertFalse(conversation.notice().isEmpty());
    }
    ask("add a task to test");
    phone.finishSpeaking(true);
    phone.ear.fail(Failure.NOTHING_HEARD);
    assertEquals("", conversation.notice());
    assertEquals("Added as T-1.", phone.type("yes"));
  }

  @Test
  public void speechStaysOnThePhoneUntilTheUserChoosesOtherwise() {
    conversation.setWakeWord(true);
    for (boolean allowed : new boolean[] {false, true, false}) {
      if (allowed != conversation.isOnlineSpeechAllowed()) {
        conversation.allowOnlineSpeech(allowed);
      }
      phone.pass(1);
      assertEquals(allowed, phone.wakeEar.isOnline);
      ask("what's next");
      assertEquals(allowed, phone.ear.isOnline);
      assertEquals(allowed, phone.speaksOnline);
      phone.finishSpeaking(true);
    }
  }

  @Test
  public void aPhoneThatCannotRecogniseByItselfAsksAndDoesNotGoOnline() {
    conversation.talk();
    phone.ear.fail(Failure.NOT_ON_DEVICE);
    phone.pass(5);
    phone.assertAtRest();
    assertEquals(Conversation.Remedy.ALLOW_ONLINE_SPEECH, conversation.remedy());
    assertFalse(conversation.isOnlineSpeechAllowed());

    conversation.allowOnlineSpeech(true);
    conversation.talk();
    conversation.allowOnlineSpeech(false);
    phone.assertAtRest();

    conversation.setWakeWord(true);
    phone.pass(1);
    phone.wakeEar.fail(Failure.NOT_ON_DEVICE);
    assertFalse(phone.isWakeWordWanted);
  }

  @Test
  public void aQuestionThatCouldNotBeSpokenOpensNoMicrophone() {
    ask("add a task to test");
    phone.finishSpeaking(false);
    phone.assertAtRest();
    assertTrue(conversation.notice().contains("only shown"));
  }

  @Test
  public void aCallStopsListeningAndSpeakingAndIsNotListenedTo() {
    conversation.talk();
    phone.focus.lost(false);
    assertEquals("The recogniser itself takes the focus", Phase.LISTENING, conversation.phase());
    phone.focus.lost(true);
    phone.assertAtRest();

    for (boolean toCall : new boolean[] {true, false}) {
      ask("add a task to test");
      phone.focus.lost(toCall);
      phone.assertAtRest();
    }

    conversation.talk();
    phone.ear.hear("yes");
    phone.focus.lost(true);
    phone.pass(0);
    phone.assertAtRest();
    assertEquals("Added as T-1.", phone.lastLine());

    phone.isInCall = true;
    conversation.talk();
    phone.assertAtRest();
    assertTrue(conversation.notice().contains("call"));
  }

  @Test
  public void rotationLosesNothingAndLeavingClosesTheMicrophone() {
    conversation.talk();
    conversation.detach(phone, true);
    phone.say("add a task to test");
    conversation.attach(phone);
    phone.finishSpeaking(true);
    assertEquals(Phase.LISTENING, conversation.phase());

    conversation.detach(phone, false);
    phone.assertAtRest();
    conversation.attach(phone);
    assertEquals("Added as T-1.", phone.type("yes"));
  }

  @Test
  public void aYesWhoseAnswerWasLostIsSentAgainAndDoneOnce() throws Exception {
    AtomicBoolean losesAnswers = new AtomicBoolean();
    try (Stub network = new Stub(exchange -> {
      String answer = Stub.forward(exchange);
      if (!losesAnswers.get()) {
        Stub.answer(exchange, 200, answer);
      }
    })) {
      Phone away = Phone.at(network.address);
      away.type("add a task to test");
      losesAnswers.set(true);
      away.conversation.talk();
      away.say("yes");
      assertTrue(away.saying.contains("no answer"));
      away.finishSpeaking(true);
      assertTrue(away.conversation.notice().startsWith("Can't reach"));
      assertEquals(Remedy.RETRY, away.conversation.remedy());

      losesAnswers.set(false);
      away.conversation.retry();
      away.pass(0);
      assertEquals("Added as T-1.", away.saying);
      assertEquals(1, away.admin("todo_list", Map.of()).getInt("total"));

      away.type("add a task that is not wanted");
      losesAnswers.set(true);
      away.type("no");
      losesAnswers.set(false);
      assertEquals("There is nothing waiting for a yes.", away.type("yes"));
    }
  }

  @Test
  public void aRefusalIsShownAndNotOfferedAgain() {
    phone.type("a".repeat(1001));
    assertTrue(conversation.notice(), conversation.notice().contains("1001"));
    assertEquals(Remedy.NONE, conversation.remedy());
  }

  @Test
  public void theWakeWordIsOffUntilChosenAndListensOnlyOnScreen() {
    phone.pass(5);
    assertNull(phone.wakeEar.listener);
    phone.isMicrophoneAllowed = false;
    conversation.setWakeWord(true);
    assertFalse(phone.isWakeWordWanted);
    phone.isMicrophoneAllowed = true;
    conversation.microphoneAnswered();
    for (String chatter : new String[] {"the day shift is over", "hey Dave shift it", "dayshift"}) {
      phone.pass(1);
      phone.wakeEar.hear(chatter);
      phone.assertAtRest();
    }
    phone.pass(1);
    phone.wakeEar.hear("Hey, day shift. What's next?");
    phone.pass(1);
    assertEquals("Nothing is ready to work on.", phone.saying);
    phone.finishSpeaking(true);
    phone.pass(1);
    phone.wakeEar.hear("OK Dayshift");
    phone.pass(1);
    assertEquals(Phase.LISTENING, conversation.phase());
    assertNull(phone.wakeEar.listener);

    conversation.detach(phone, false);
    phone.pass(60);
    assertNull(phone.wakeEar.listener);
  }

  @Test
  public void aWakeWordThatKeepsFailingSwitchesItselfOff() {
    conversation.setWakeWord(true);
    for (int count = 0; count < 16; count++) {
      assertTrue(phone.isWakeWordWanted);
      phone.pass(20);
      phone.wakeEar.fail(count < 10 ? Failure.NOTHING_HEARD : Failure.NO_NETWORK);
    }
    assertFalse(phone.isWakeWordWanted);
    assertTrue(conversation.notice().startsWith("The wake word is off."));
  }

  @Test
  public void anotherAccountSeesNothingOfTheLast() {
    phone.type("add a task to test");
    conversation.type("yes");
    phone.signIn.signOut();
    conversation.attach(phone);
    phone.pass(0);
    assertTrue(conversation.lines().isEmpty());
    assertFalse(conversation.isSignedIn());
  }
}
