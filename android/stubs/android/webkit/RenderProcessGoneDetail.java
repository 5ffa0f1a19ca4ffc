package android.webkit;

/** Names a class of API 26 for the compiler, which has API 23. It is not packaged. */
public abstract class RenderProcessGoneDetail {}
