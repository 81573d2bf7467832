package dev.loam.kube.state;

/** The kind of object that holds a state. */
public enum StateKind {
    SECRET,
    CONFIG_MAP;

    StateKind other() {
        return this == SECRET ? CONFIG_MAP : SECRET;
    }
}
