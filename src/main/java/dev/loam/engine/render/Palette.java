package dev.loam.engine.render;

import dev.loam.engine.plan.Action;

/** A terminal's colours, or none. */
enum Palette {
    PLAIN,
    COLOURED;

    String bold(String text) {
        return paint("1", text);
    }

    String red(String text) {
        return paint("31", text);
    }

    String green(String text) {
        return paint("32", text);
    }

    String yellow(String text) {
        return paint("33", text);
    }

    String grey(String text) {
        return paint("90", text);
    }

    /** Four columns wide. */
    String symbol(Action action) {
        return switch (action) {
            case NO_OP -> "    ";
            case CREATE -> "  " + green("+") + " ";
            case READ -> " " + paint("36", "<=") + " ";
            case UPDATE -> "  " + yellow("~") + " ";
            case DELETE -> "  " + red("-") + " ";
            case FORGET -> "  " + red(".") + " ";
            case DELETE_THEN_CREATE -> red("-") + "/" + green("+") + " ";
            case CREATE_THEN_DELETE -> green("+") + "/" + red("-") + " ";
        };
    }

    private String paint(String code, String text) {
        return this == PLAIN ? text : "\33[" + code + "m" + text + "\33[0m";
    }
}
