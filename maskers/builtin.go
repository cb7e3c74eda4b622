package maskers

import "github.com/mcphook/mcphook/internal/mask/formula"

// Builtin returns the rules that userhook applies when it has no rules file. To make exceptions,
// [Join] a set of Keep rules before them. They are [RuleSet.Wary].
func Builtin() *RuleSet {
	return MustCompile(
		Rule{Field: SecretField, With: Hide, builtin: true},
		Rule{Field: IDField, With: Hide},
		Rule{Field: BankField, With: AppendFunc(formula.SafeCard)},
		Rule{Field: PhoneField, With: AppendFunc(formula.SafePhone)},
		Rule{Field: EmailField, With: AppendFunc(formula.SafeEmail)},
		Rule{Field: AddressField, With: AppendFunc(formula.SafeAddress)},
		Rule{Field: NameField, With: SafeName},
		Rule{Find: FindSecret, With: Hide},
		Rule{Find: FindCNID, With: Hide},
		Rule{Find: FindSSN, With: Hide},
		Rule{Find: FindCard, With: AppendFunc(formula.SafeCard)},
		Rule{Find: FindIBAN, With: AppendFunc(formula.SafeCard)},
		Rule{Find: FindPhone, With: AppendFunc(formula.SafePhone)},
		Rule{Find: FindEmail, With: AppendFunc(formula.SafeEmail)},
		Rule{Find: FindCNAddress, With: AppendFunc(formula.SafeAddress)},
		Rule{Find: FindIP, With: Hide},
		Rule{Find: FindRepeated},
		Rule{Field: BirthdateField, With: Hide},
		Rule{Field: HandleField, With: Hide},
		Rule{Field: PlateField, With: Hide},
		Rule{Find: FindPlate, With: Hide},
		Rule{Find: FindAddress, With: AppendFunc(formula.SafeAddress)},
		Rule{Find: FindNameStrict, With: SafeName},
		Rule{Find: FindRepeated},
		Rule{Find: FindNationalID, With: Hide},
		Rule{Field: LocationField, With: Hide},
		Rule{Field: DeviceField, With: Hide},
	)
}
