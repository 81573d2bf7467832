package dev.loam.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.address.ProviderSource;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowedProvidersTest {
    @ParameterizedTest
    @CsvSource({
        "aws, hashicorp/aws, true",
        "aws, other/aws, false",
        "hashicorp/*, hashicorp/tls, true",
        "hashicorp/*, example.test/hashicorp/tls, false",
        "example.test/*/*, example.test/a/b, true",
        "aws, terraform.io/builtin/terraform, true"
    })
    void matchesPartByPart(String pattern, String source, boolean allowed) {
        assertThat(new AllowedProviders(List.of(pattern))
                        .test(ProviderSource.parse(source).orElseThrow()))
                .isEqualTo(allowed);
    }
}
