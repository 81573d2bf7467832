package dev.loam.api;

/** The reasons of conditions and Events. */
public final class Reasons {
    public static final String APPLIED = "Applied";
    public static final String UP_TO_DATE = "UpToDate";
    public static final String PROGRESSING = "Progressing";
    public static final String SUSPENDED = "Suspended";
    public static final String DRIFT_DETECTED = "DriftDetected";

    public static final String APPROVAL_REQUIRED = "ApprovalRequired";
    public static final String PLAN_ONLY = "PlanOnly";
    public static final String NOT_CONVERGING = "NotConverging";

    public static final String SOURCE_FAILED = "SourceFailed";
    public static final String INPUT_MISSING = "InputMissing";
    public static final String DEPENDENCY_NOT_READY = "DependencyNotReady";
    public static final String STATE_LOCKED = "StateLocked";
    public static final String PLAN_FAILED = "PlanFailed";
    public static final String APPLY_FAILED = "ApplyFailed";
    public static final String DELETION_BLOCKED = "DeletionBlocked";

    public static final String INVALID_CONFIGURATION = "InvalidConfiguration";
    public static final String STATE_LOST = "StateLost";
    public static final String STATE_UNREADABLE = "StateUnreadable";
    public static final String SANDBOX_UNAVAILABLE = "SandboxUnavailable";

    private Reasons() {}
}
