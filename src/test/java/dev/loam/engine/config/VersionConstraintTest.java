package dev.loam.engine.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.DiagnosticException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionConstraintTest {
    private static Version parse(String text) {
        return Version.tryParse(text).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.2              | 1.2.0       | true  | true
            1.2              | 1.2.1       | false | false
            = 1              | 1.0.0       | true  | true
            <= 1.2           | 1.2.5       | false | false
            != 1.2           | 1.2.0       | false | false
            >=1.0,<2         | 1.10.0      | true  | true
            > 1.9.0          | 1.10.0      | true  | true
            ~> 1.2.0         | 1.2.9       | true  | true
            ~> 1.2.0         | 1.3.0       | false | false
            ~> 1.2           | 1.9.0       | true  | true
            ~> 1.2           | 1.1.0       | false | false
            ~> 1.2           | 2.0.0       | false | false
            ~> 0             | 1.11.5      | false | true
            2.1.0-beta1      | 2.1.0-beta1 | true  | true
            >= 2.1.0-alpha   | 2.1.0-beta1 | false | false
            >= 2.1.0-alpha   | 2.1.0       | true  | true
            >= 1             | 2.1.0-beta1 | false | false
            """)
    void allows(String constraint, String version, boolean asProvider, boolean asModule) {
        assertThat(VersionConstraint.ofProvider(constraint).allows(parse(version)))
                .isEqualTo(asProvider);
        assertThat(VersionConstraint.ofModule(constraint).allows(parse(version)))
                .isEqualTo(asModule);
    }

    @ParameterizedTest
    @ValueSource(strings = {">=1.0 <2", "latest", "1.x", "=> 1", "1.0,", "^1.2", "99999999999999999999"})
    void refusesBadText(String text) {
        assertThatThrownBy(() -> VersionConstraint.ofProvider(text)).isInstanceOf(DiagnosticException.class);
        assertThatThrownBy(() -> VersionConstraint.ofModule(text)).isInstanceOf(DiagnosticException.class);
    }

    @Test
    void onlyModulesTakeAPrefix() {
        assertThat(VersionConstraint.ofModule("v1.2.0").allows(parse("1.2.0"))).isTrue();
        assertThatThrownBy(() -> VersionConstraint.ofProvider("v1.2.0")).hasMessageContaining("without the \"v\"");
    }

    @Test
    void ordersPrereleases() {
        assertThat(Stream.of(
                                "1.0.0-2",
                                "1.0.0-alpha",
                                "1.0.0-alpha.2",
                                "1.0.0-alpha.10",
                                "1.0.0-alpha.x",
                                "1.0.0",
                                "1.0.10")
                        .map(VersionConstraintTest::parse)
                        .toList())
                .isSorted();
    }
}
