package dev.loam.engine.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.hcl.ExpressionOracle.Case;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExpressionCasesTest {
    @TempDir
    Path directory;

    @Test
    void values() throws IOException {
        assertThat(compare(ExpressionOracle.lines("values.txt")).refused()).isZero();
    }

    @Test
    void errors() throws IOException {
        List<Case> cases = ExpressionOracle.lines("errors.txt");
        assertThat(compare(cases).refused()).isEqualTo(cases.size());
    }

    @Test
    void syntax() throws IOException {
        compare(ExpressionOracle.lines("syntax.txt"));
    }

    @Test
    void unknownsAndMarks() throws IOException {
        compare(ExpressionOracle.lines("unknowns.txt"));
    }

    @Test
    void wholeFilesAsEditorsSaveThem() throws IOException {
        List<Case> cases = new ArrayList<>();
        for (String section : Files.readString(Path.of("src/test/resources/expressions/files.txt"))
                .split("(?m)^=== ")) {
            if (!section.isEmpty()) {
                String title = section.substring(0, section.indexOf('\n'));
                String text = section.substring(title.length() + 1);
                String extension = title.endsWith(".json") ? ".tf.json" : ".tf";
                cases.add(file(title, extension, text));
                cases.add(file(title + ", with CRLF", extension, text.replace("\n", "\r\n")));
                cases.add(file(title + ", without a final line break", extension, text.stripTrailing()));
                if (extension.equals(".tf")) {
                    cases.add(file(title + ", with a BOM", extension, "<BOM>" + text));
                }
            }
        }
        compare(cases);
    }

    private static Case file(String title, String extension, String text) {
        String visible = text.replace("<SP>", " ")
                .replace("<TAB>", "\t")
                .replace("<CR>", "\r")
                .replace("<FF>", "\f")
                .replace("<BOM>", "\uFEFF");
        String bytes =
                new String(visible.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1).replace("<E9>", "é");
        return new Case(title, extension, name -> bytes.replace("NAME", name).getBytes(StandardCharsets.ISO_8859_1));
    }

    private ExpressionOracle.Comparison compare(List<Case> cases) throws IOException {
        return ExpressionOracle.compare(directory, cases).agrees();
    }
}
