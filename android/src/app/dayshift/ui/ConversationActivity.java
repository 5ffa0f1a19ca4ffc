package app.dayshift.ui;

import android.Manifest;
import android.app.AlertDialog;
import android.content.DialogInterface;
import android.content.Intent;
import android.media.AudioManager;
import android.net.Uri;
import android.os.Bundle;
import android.provider.Settings;
import android.view.KeyEvent;
import android.view.Menu;
import android.view.MenuItem;
import android.view.View;
import android.widget.EditText;
import android.widget.ListView;
import android.widget.TextView;
import app.dayshift.R;
import app.dayshift.core.Conversation;
import app.dayshift.core.Conversation.Phase;
import app.dayshift.core.Conversation.Remedy;

/** The conversation: what was said, a button to talk, and a field to type in. */
public final class ConversationActivity extends Screen
    implements Conversation.View, View.OnClickListener, TextView.OnEditorActionListener {
  private Conversation conversation;
  private Transcript transcript;
  private AlertDialog dialog;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    conversation = host().conversation();
    setContentView(R.layout.conversation);
    setVolumeControlStream(AudioManager.STREAM_MUSIC);
    transcript = new Transcript(find(ListView.class, R.id.lines), conversation.lines());
    find(ListView.class, R.id.lines).setEmptyView(find(View.class, R.id.empty));
    for (int button : new int[] {R.id.talk, R.id.send, R.id.remedy}) {
      find(View.class, button).setOnClickListener(this);
    }
    find(EditText.class, R.id.typed).setOnEditorActionListener(this);
  }

  @Override
  protected void onStart() {
    super.onStart();
    conversation.attach(this);
  }

  @Override
  protected void onStop() {
    conversation.detach(this, isChangingConfigurations());
    if (dialog != null) {
      dialog.dismiss();
    }
    super.onStop();
  }

  @Override
  public void show(Conversation shown) {
    if (!shown.isSignedIn()) {
      toSignIn(shown.notice());
      return;
    }
    Phase phase = shown.phase();
    getActionBar().setSubtitle(shown.workspace().isEmpty() ? null : shown.workspace());
    transcript.show(shown.lines(), phase == Phase.IDLE);
    setText(R.id.status, status(shown));
    setText(R.id.notice, shown.notice());
    setShown(R.id.trouble, !shown.notice().isEmpty());
    setShown(R.id.remedy, shown.remedy() != Remedy.NONE);
    setText(R.id.remedy, getString(label(shown.remedy())));
    setText(R.id.talk, getString(phase == Phase.LISTENING ? R.string.finish : R.string.talk));
    find(View.class, R.id.talk).setEnabled(phase != Phase.WAITING);
    find(View.class, R.id.send).setEnabled(phase != Phase.WAITING);
    find(View.class, R.id.talk).setKeepScreenOn(phase != Phase.IDLE);
  }

  private static int label(Remedy remedy) {
    switch (remedy) {
      case RETRY:
        return R.string.try_again;
      case ALLOW_ONLINE_SPEECH:
        return R.string.online_speech;
      default:
        return R.string.settings;
    }
  }

  private String status(Conversation shown) {
    switch (shown.phase()) {
      case LISTENING:
        return shown.heardSoFar().isEmpty() ? getString(R.string.listening) : shown.heardSoFar();
      case WAITING:
        return getString(R.string.waiting);
      case SPEAKING:
        return getString(R.string.speaking);
      default:
        return shown.isWakeWordOn() ? getString(R.string.wake_word_waits) : "";
    }
  }

  private void toSignIn(String why) {
    if (!isFinishing()) {
      startActivity(new Intent(this, SignInActivity.class).putExtra(SignInActivity.WHY, why));
      finish();
    }
  }

  @Override
  public void askForMicrophone() {
    requestPermissions(new String[] {Manifest.permission.RECORD_AUDIO}, 0);
  }

  @Override
  public void onRequestPermissionsResult(int request, String[] permissions, int[] results) {
    // A question that was interrupted has no results, and is no refusal.
    if (results.length > 0) {
      conversation.microphoneAnswered();
    }
  }

  @Override
  public void onClick(View button) {
    if (button.getId() == R.id.talk) {
      conversation.talk();
    } else if (button.getId() == R.id.send) {
      send();
    } else if (conversation.remedy() == Remedy.RETRY) {
      conversation.retry();
    } else if (conversation.remedy() == Remedy.ALLOW_ONLINE_SPEECH) {
      offerOnlineSpeech();
    } else {
      Uri app = Uri.fromParts("package", getPackageName(), null);
      startActivity(new Intent(Settings.ACTION_APPLICATION_DETAILS_SETTINGS, app));
    }
  }

  @Override
  public boolean onEditorAction(TextView field, int action, KeyEvent key) {
    send();
    return true;
  }

  private void send() {
    EditText typed = find(EditText.class, R.id.typed);
    if (conversation.type(typed.getText().toString())) {
      typed.setText("");
    }
  }

  @Override
  public boolean onCreateOptionsMenu(Menu menu) {
    getMenuInflater().inflate(R.menu.conversation, menu);
    return true;
  }

  @Override
  public boolean onPrepareOptionsMenu(Menu menu) {
    menu.findItem(R.id.wake_word).setChecked(conversation.isWakeWordOn());
    menu.findItem(R.id.online_speech).setChecked(conversation.isOnlineSpeechAllowed());
    return true;
  }

  @Override
  public boolean onOptionsItemSelected(MenuItem item) {
    if (item.getItemId() == R.id.pages) {
      startActivity(new Intent(this, PagesActivity.class));
    } else if (item.getItemId() == R.id.sign_out) {
      host().signIn().signOut();
      conversation.attach(this);
    } else if (item.getItemId() == R.id.online_speech && conversation.isOnlineSpeechAllowed()) {
      conversation.allowOnlineSpeech(false);
    } else if (item.getItemId() == R.id.online_speech) {
      offerOnlineSpeech();
    } else if (item.getItemId() != R.id.wake_word) {
      return super.onOptionsItemSelected(item);
    } else if (conversation.isWakeWordOn()) {
      conversation.setWakeWord(false);
    } else {
      offerWakeWord();
    }
    return true;
  }

  private void offerWakeWord() {
    offer(R.string.wake_word, R.string.wake_word_explained, new DialogInterface.OnClickListener() {
      @Override
      public void onClick(DialogInterface shown, int button) {
        conversation.setWakeWord(true);
      }
    });
  }

  private void offerOnlineSpeech() {
    offer(R.string.online_speech, R.string.online_explained, new DialogInterface.OnClickListener() {
      @Override
      public void onClick(DialogInterface shown, int button) {
        conversation.allowOnlineSpeech(true);
      }
    });
  }

  private void offer(int title, int explanation, DialogInterface.OnClickListener switchOn) {
    dialog = new AlertDialog.Builder(this)
        .setTitle(title)
        .setMessage(explanation)
        .setNegativeButton(R.string.cancel, null)
        .setPositiveButton(R.string.switch_on, switchOn)
        .show();
  }
}
