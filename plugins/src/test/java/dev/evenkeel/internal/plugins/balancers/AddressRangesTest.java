package dev.evenkeel.internal.plugins.balancers;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressRangesTest {
    @ParameterizedTest
    @CsvSource({
        "192.0.2.0/25, 192.0.2.127, true",
        "192.0.2.0/25, 192.0.2.128, false",
        "10.0.0.9 - 10.0.1.2, 10.0.0.200, true",
        "10.0.0.9-10.0.1.2, 10.0.1.3, false",
        "2001:db8::/64, 2001:DB8::1:2, true",
        "2001:db8::/64, 2001:db8:0:1::, false",
        "::1-::ff, ::a, true",
        "0.0.0.0/0, ::1, false",
        "10.0.0.0/99, 10.0.0.1, false",
        "10.0.0.0/8, example.com, false",
        "1::2::3/8, 1::, false"
    })
    void anAddressIsInARangeOrNot(String range, String address, boolean contains) {
        assertThat(AddressRanges.contains(range, address)).isEqualTo(contains);
    }
}
