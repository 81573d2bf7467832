resource "terraform_data" "a" {
  count = 0
  input = false ? terraform_data.b : null
}
resource "terraform_data" "b" {
  count = 0
  input = terraform_data.a
}
