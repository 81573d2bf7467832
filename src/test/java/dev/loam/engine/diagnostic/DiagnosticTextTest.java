package dev.loam.engine.diagnostic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DiagnosticTextTest {
    private static Diagnostic at(String source, String culprit) {
        int start = source.indexOf(culprit);
        SourceRange range = new SourceRange(new SourceFile("main.tf", source), start, start + culprit.length());
        return Diagnostic.error(range, "Invalid operand", "A number is required.");
    }

    @Test
    void showsThePlaceTheValuesAndTheDetail() {
        Diagnostic error =
                at("a {\r\n\tsize = var.x + 1\r\n}", "var.x").about("a.b[0]").withValues(List.of("var.x is true"));
        assertThat(DiagnosticText.render(error, false)).isEqualTo("""
                Error: Invalid operand

                  with a.b[0],
                  on main.tf line 2:
                   2:   size = var.x + 1
                               ^^^^^
                    ├────────────────
                    │ var.x is true

                A number is required.
                """);
        assertThat(DiagnosticText.render(error, true)).contains("\033[1;4mvar.x\033[0m");
    }

    @Test
    void showsLittleOfALongLineOrRange() {
        assertThat(DiagnosticText.render(at("x".repeat(9999) + "here" + "y".repeat(9999), "here"), false))
                .contains("...x", "xherey", "y...")
                .hasSizeLessThan(500);
        assertThat(DiagnosticText.render(at("line\n".repeat(99), "line\n".repeat(99)), false))
                .contains("3: line")
                .doesNotContain("4: line");
    }

    @Test
    void controlCharactersAreHarmless() {
        Diagnostic error = at("a = \"\033[2J\" + 1", "1").about("a\nb").withValues(List.of("\007"));
        assertThat(DiagnosticText.render(error, false)).contains("\\u001b[2J", "a\\u000ab", "\\u0007");
    }
}
