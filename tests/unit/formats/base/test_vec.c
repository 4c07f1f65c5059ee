#include "formats/base/random.h"
#include "formats/base/vec.h"
#include "tests/support/support.h"

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

TEST(an_array_too_large_to_copy_is_sorted_whatever_its_order)
{
    enum { COUNT = 600000 };
    random_source dice = {7};
    for (int shape = 0; shape < 4; shape++) {
        VEC(uint64_t) numbers = {0};
        uint64_t sum = 0;
        for (uint64_t i = 0; i < COUNT; i++)
            sum += *vec_push(&numbers) = (uint64_t[]){i, COUNT - i, 5, random_below(&dice, 1000)}[shape];
        vec_sort(&numbers, compare_numbers);

        size_t in_order = 0;
        for (size_t i = 0; i < COUNT; i++) {
            in_order += i == 0 || numbers.items[i - 1] <= numbers.items[i];
            sum -= numbers.items[i];
        }
        assert_int_equal(in_order, COUNT);
        assert_int_equal(sum, 0);
        vec_free(&numbers);
    }
}

RUN_TESTS(cmocka_unit_test(an_array_too_large_to_copy_is_sorted_whatever_its_order))
