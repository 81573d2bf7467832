resource "random_id" "out" { byte_length = 1 }
moved {
  from = terraform_data.out
  to = random_id.out
}
