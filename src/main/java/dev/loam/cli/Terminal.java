package dev.loam.cli;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticText;
import java.io.BufferedReader;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** The command's streams: results go to standard output, and diagnostics and questions to standard error. */
public final class Terminal {
    public static final PrintWriter OUT = writer(FileDescriptor.out);
    public static final PrintWriter ERR = writer(FileDescriptor.err);

    private static volatile boolean colour = UserEnvironment.get("NO_COLOR").isEmpty()
            && !UserEnvironment.get("TERM").equals(Optional.of("dumb"))
            && Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();

    private Terminal() {}

    public static boolean hasColour() {
        return colour;
    }

    static void turnColourOff() {
        colour = false;
    }

    /** For text that is already safe to show. */
    public static void print(String text) {
        OUT.print(text);
        OUT.flush();
    }

    /** One line, in which nothing can steer the terminal. */
    public static void say(String line) {
        OUT.println(DiagnosticText.harmless(line));
    }

    public static void succeed(String line) {
        String text = DiagnosticText.harmless(line);
        OUT.println(colour ? "\033[1;32m" + text + "\033[0m" : text);
    }

    public static void report(List<Diagnostic> diagnostics) {
        diagnostics.stream()
                .distinct()
                .forEach(diagnostic -> ERR.print("\n" + DiagnosticText.render(diagnostic, colour)));
        ERR.flush();
    }

    /** Returns only if the answer is {@code yes}. */
    public static void confirm(String question, String flagThatSkips) {
        ERR.print("\n" + DiagnosticText.harmless(question) + " Only 'yes' is accepted: ");
        ERR.flush();
        String answer;
        try {
            answer = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        if (answer == null || !answer.strip().equals("yes")) {
            throw Diagnostic.error(
                            "Not confirmed",
                            "Nothing was changed."
                                    + (answer == null
                                            ? " Standard input gave no answer; in a script, pass " + flagThatSkips + "."
                                            : ""))
                    .exception();
        }
    }

    /** Whether all results reached standard output. */
    static boolean flush() {
        ERR.flush();
        return !OUT.checkError();
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
    }
}
