package dev.evenkeel.api;

/** What {@code ServiceLoader} finds. One instance serves every thread. */
public interface Plugin {

    /** The name in policies, reports and messages: lower-case words joined by hyphens. */
    String name();
}
