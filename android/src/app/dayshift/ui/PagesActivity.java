package app.dayshift.ui;

import android.graphics.Bitmap;
import android.os.Bundle;
import android.util.AndroidRuntimeException;
import android.view.InflateException;
import android.view.KeyEvent;
import android.view.Menu;
import android.view.MenuItem;
import android.view.View;
import android.view.ViewGroup;
import android.webkit.CookieManager;
import android.webkit.DownloadListener;
import android.webkit.RenderProcessGoneDetail;
import android.webkit.ValueCallback;
import android.webkit.WebChromeClient;
import android.webkit.WebResourceError;
import android.webkit.WebResourceRequest;
import android.webkit.WebSettings;
import android.webkit.WebStorage;
import android.webkit.WebView;
import android.webkit.WebViewClient;
import android.widget.Toast;
import app.dayshift.R;
import app.dayshift.core.Addresses;
import app.dayshift.core.Pages;

/** The server's web pages. They get no bridge into the app, no files and no permissions. */
public final class PagesActivity extends Screen
    implements Pages.View, View.OnClickListener, DownloadListener {
  private static final String ADDRESS = "address";

  private Pages pages;
  private WebView web;
  /** The server's page that was shown last. */
  private String address;

  /** Leaves nothing of one account's pages for the next. */
  static void forgetSession() {
    try {
      CookieManager.getInstance().removeAllCookies(null);
      WebStorage.getInstance().deleteAllData();
    } catch (AndroidRuntimeException ignored) {
      // A phone with no WebView has no session either.
    }
  }

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    if (!host().signIn().isSignedIn()) {
      finish();
      return;
    }
    try {
      setContentView(R.layout.pages);
    } catch (InflateException noWebView) {
      // The system's WebView may be missing, switched off or in the middle of an update.
      Toast.makeText(this, R.string.no_web_view, Toast.LENGTH_LONG).show();
      finish();
      return;
    }
    getActionBar().setDisplayHomeAsUpEnabled(true);
    find(View.class, R.id.retry).setOnClickListener(this);
    use(find(WebView.class, R.id.web));
    pages = host().pages(this);
    String home = pages.home(host().conversation().workspace());
    address = saved == null ? home : saved.getString(ADDRESS, home);
    pages.open(address);
  }

  private void use(WebView view) {
    web = view;
    lockDown(web.getSettings());
    CookieManager.getInstance().setAcceptThirdPartyCookies(web, false);
    web.setWebViewClient(new Navigation());
    // Without one, the pages' questions would be answered "no" unseen. It grants no permission.
    web.setWebChromeClient(new WebChromeClient());
    web.setDownloadListener(this);
  }

  /** A view whose process has ended can never be used again. */
  private void replaceWebView() {
    ViewGroup frame = (ViewGroup) web.getParent();
    ViewGroup.LayoutParams place = web.getLayoutParams();
    frame.removeView(web);
    web.destroy();
    use(new WebView(this));
    web.setId(R.id.web);
    frame.addView(web, 0, place);
  }

  private static void lockDown(WebSettings settings) {
    settings.setJavaScriptEnabled(true);
    settings.setDomStorageEnabled(true);
    settings.setAllowFileAccess(false);
    settings.setAllowContentAccess(false);
    settings.setGeolocationEnabled(false);
    settings.setSupportMultipleWindows(false);
    settings.setMixedContentMode(WebSettings.MIXED_CONTENT_NEVER_ALLOW);
  }

  @Override
  public void load(String page, String cookie) {
    setShown(R.id.trouble, false);
    setShown(R.id.web, true);
    if (cookie == null) {
      web.loadUrl(page);
      return;
    }
    CookieManager.getInstance().setCookie(page, cookie, new ValueCallback<Boolean>() {
      @Override
      public void onReceiveValue(Boolean wasSet) {
        if (!isDestroyed()) {
          web.loadUrl(page);
        }
      }
    });
  }

  @Override
  public void fail(String message) {
    setText(R.id.notice, message);
    setShown(R.id.trouble, true);
    setShown(R.id.web, false);
  }

  @Override
  public void onClick(View retry) {
    pages.open(address);
  }

  /** The browser can save a file, and has a session of its own. */
  @Override
  public void onDownloadStart(String url, String agent, String header, String type, long size) {
    if (pages.isOwn(url)) {
      openInBrowser(url);
    }
  }

  @Override
  public boolean onCreateOptionsMenu(Menu menu) {
    getMenuInflater().inflate(R.menu.pages, menu);
    return true;
  }

  @Override
  public boolean onOptionsItemSelected(MenuItem item) {
    if (item.getItemId() == R.id.in_browser) {
      openInBrowser(address);
    } else if (item.getItemId() == R.id.reload) {
      pages.open(address);
    } else {
      finish();
    }
    return true;
  }

  @Override
  public boolean onKeyDown(int code, KeyEvent key) {
    if (code == KeyEvent.KEYCODE_BACK && web != null && web.isShown() && web.canGoBack()) {
      web.goBack();
      return true;
    }
    return super.onKeyDown(code, key);
  }

  @Override
  protected void onSaveInstanceState(Bundle saved) {
    super.onSaveInstanceState(saved);
    saved.putString(ADDRESS, address);
  }

  @Override
  protected void onStart() {
    super.onStart();
    web.onResume();
  }

  @Override
  protected void onStop() {
    web.onPause();
    super.onStop();
  }

  @Override
  protected void onDestroy() {
    if (web != null) {
      pages.close();
      web.destroy();
    }
    super.onDestroy();
  }

  /** It leaves a certificate's error to the default, which stops the page. */
  private final class Navigation extends WebViewClient {
    @Override
    @SuppressWarnings("deprecation") // The newer form is not in API 23, and calls this one.
    public boolean shouldOverrideUrlLoading(WebView view, String url) {
      WebView.HitTestResult hit = view.getHitTestResult();
      boolean wasTapped = hit != null && hit.getType() != WebView.HitTestResult.UNKNOWN_TYPE;
      Pages.Route route = pages.route(url, wasTapped);
      if (route == Pages.Route.BROWSER) {
        openInBrowser(url);
      }
      return route != Pages.Route.INSIDE;
    }

    /** Overrides a method of API 26. Unless it gives true, Android ends the whole app. */
    public boolean onRenderProcessGone(WebView view, RenderProcessGoneDetail detail) {
      if (view == web && !isDestroyed()) {
        replaceWebView();
        // To load it again unasked could end the next process too.
        fail(getString(R.string.page_ended));
      }
      return true;
    }

    /** Whoever types a password should see whose page it is. */
    @Override
    public void onPageStarted(WebView view, String url, Bitmap icon) {
      getActionBar().setSubtitle(Addresses.origin(url));
    }

    @Override
    public void doUpdateVisitedHistory(WebView view, String url, boolean isReload) {
      if (pages.isOwn(url)) {
        address = url;
      }
    }

    @Override
    public void onReceivedError(WebView view, WebResourceRequest request, WebResourceError error) {
      if (request.isForMainFrame()) {
        fail(getString(R.string.page_failed));
      }
    }
  }
}
