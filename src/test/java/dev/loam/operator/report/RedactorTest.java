package dev.loam.operator.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactorTest {
    private final Redactor redactor = new Redactor();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hunter2     | xhunter2x and hunter2          | x(hidden)x and (hidden)
            postgres    | postgresql_role.a: user postgres | postgresql_role.a: user (hidden)
            eu          | a["eu"] in europe, 1 eu        | a["(hidden)"] in europe, 1 eu
            7           | a["7"] main.tf:7               | a["(hidden)"] main.tf:7
            pa"ss word  | got "pa\\"ss word"             | got "(hidden)"
            p@ss/word   | https://u:p%40ss%2Fword@host   | https://u:(hidden)@host
            hunter2     | aHVudGVyMg==                   | (hidden)==
            abcabc1     | abcabc1abcabc1                 | (hidden)(hidden)
            """)
    void hidesTheFormsInWhichTextComesBack(String hidden, String text, String shown) {
        redactor.hide(hidden);
        assertThat(redactor.text(text)).isEqualTo(shown);
    }

    @Test
    void hidesOverlappingStringsWholeAndLongOnesLineByLine() {
        redactor.hide("first-middle");
        redactor.hide("middle-last");
        redactor.hide("-----BEGIN KEY-----\nAAAAbbbbCCCC\nDDDDeeeeFFFF\n");
        assertThat(redactor.text("a first-middle-last b\n  DDDDeeeeFFFF")).isEqualTo("a (hidden) b\n  (hidden)");
    }

    @Test
    void hidesOnlyTheMarkedPartsOfAValue() {
        redactor.hide(Value.object(Map.of(
                "open",
                Value.of("in-the-open"),
                "closed",
                Value.tuple(List.of(Value.of(654321))).marked(Mark.SENSITIVE))));
        assertThat(redactor.isHidden(Value.of("in-the-open"))).isFalse();
        assertThat(redactor.isHidden(Value.object(Map.of("key 654321", Value.of(true)))))
                .isTrue();
        assertThat(redactor.json(new ObjectMapper().valueToTree(List.of(654321, 7, true))))
                .hasToString("[\"(hidden)\",7,true]");
    }

    @Test
    void makesControlCharactersHarmless() {
        assertThat(redactor.text("a\u001b[2J\r\u202eb\n\tc \uD83C\uDF31"))
                .isEqualTo("a\uFFFD[2J\uFFFD\uFFFDb\n\tc \uD83C\uDF31");
    }
}
