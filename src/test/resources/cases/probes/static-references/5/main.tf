resource "random_id" "a" {
  count = 0
  byte_length = "long"
}
