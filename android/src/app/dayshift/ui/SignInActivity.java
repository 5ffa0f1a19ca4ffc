package app.dayshift.ui;

import android.content.Intent;
import android.os.Bundle;
import android.view.View;
import android.widget.EditText;
import app.dayshift.R;
import app.dayshift.core.SignIn;

/** Names the server, and signs in to it through the browser or with a token. */
public final class SignInActivity extends Screen implements SignIn.View, View.OnClickListener {
  /** The extra that says why the last sign-in ended. */
  static final String WHY = "why";

  private SignIn signIn;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    signIn = host().signIn();
    setContentView(R.layout.sign_in);
    for (int button : new int[] {R.id.with_browser, R.id.with_token, R.id.approve, R.id.cancel}) {
      find(View.class, button).setOnClickListener(this);
    }
    if (saved == null) {
      PagesActivity.forgetSession();
      setText(R.id.server, getPreferences(MODE_PRIVATE).getString("server", ""));
      setText(R.id.workspace, getPreferences(MODE_PRIVATE).getString("workspace", ""));
    }
  }

  @Override
  protected void onStart() {
    super.onStart();
    signIn.attach(this);
  }

  @Override
  protected void onStop() {
    signIn.detach(this);
    super.onStop();
  }

  @Override
  public void show(SignIn shown) {
    if (shown.isSignedIn()) {
      if (!isFinishing()) {
        getPreferences(MODE_PRIVATE).edit()
            .putString("server", typed(R.id.server))
            .putString("workspace", typed(R.id.workspace))
            .apply();
        startActivity(new Intent(this, ConversationActivity.class));
        finish();
      }
      return;
    }
    String why = getIntent().getStringExtra(WHY);
    String problem = shown.problem().isEmpty() && why != null ? why : shown.problem();
    setText(R.id.problem, problem);
    setShown(R.id.problem, !problem.isEmpty());
    setShown(R.id.form, !shown.isBusy());
    setShown(R.id.busy, shown.isBusy());
    setShown(R.id.approval, !shown.userCode().isEmpty());
    setText(R.id.caution, shown.caution());
    setShown(R.id.caution, !shown.caution().isEmpty());
    setText(R.id.code, shown.userCode());
    setText(R.id.address, shown.approvalAddress());
  }

  @Override
  public void onClick(View button) {
    getIntent().removeExtra(WHY);
    if (button.getId() == R.id.with_browser) {
      signIn.withBrowser(typed(R.id.server), typed(R.id.workspace));
    } else if (button.getId() == R.id.with_token) {
      signIn.withToken(typed(R.id.server), typed(R.id.workspace), typed(R.id.token));
    } else if (button.getId() == R.id.approve) {
      openInBrowser(signIn.approvalAddress());
    } else {
      signIn.cancel();
    }
  }

  private String typed(int id) {
    return find(EditText.class, id).getText().toString();
  }
}
