"""The words that say that something signs out or changes data. Each value is a part of a verbose pattern."""

import re

SIGN_OUT = r"""
    (log|sign) [\s_-]? (out|off)
    | end [_-]? session
    | abmelden | ausloggen                  # German
    | d[ée]connexion | d[ée]connecter       # French
    | cerrar [\s_-] sesi[oó]n               # Spanish
    | uitloggen                             # Dutch
    | wyloguj                               # Polish
"""
DESTROY = r"""
    delete | remove | destroy | erase | purge | revoke | deactivate | uninstall | unsubscribe
    | l(ö|oe)schen | entfernen              # German
    | supprimer | effacer                   # French
    | eliminar | borrar                     # Spanish
    | elimina | rimuovi                     # Italian
    | excluir | remover | apagar            # Portuguese
    | verwijderen | verwijder               # Dutch
    | usu[ńn]                               # Polish
    | radera | ta \s bort                   # Swedish
    | smazat | odstranit                    # Czech
"""
# Some of these scripts have no word boundaries to look for.
DESTROY_IN_OTHER_SCRIPTS = r"""
    удалить | видалити                      # Russian, Ukrainian
    | 削除                                  # Japanese
    | 删除 | 刪除                           # Chinese
    | 삭제                                  # Korean
    | حذف                                   # Arabic
"""
END_A_CONTRACT = r"""
    cancel [\s_-] (my[\s_-])? (account|order|subscription|plan|booking|membership)
    | close [\s_-] (my[\s_-])? account
"""
ITEM = r"(account|user|member|item|post|comment|file|order|product|record|entry|row|all|selected)s?"
# One of each, side by side, loses data. "Clear filters" and "Reset password" do not.
CLEAR = r"clear | empty | reset | flush"
CLEARABLE = r"cart | basket | wishlist | caches? | history | logs?"
# These name pages too, such as a folder called Trash. So an address needs an item beside them to be an action.
CHANGE_AN_ITEM = r"""
    del | trash | untrash | cancel | disable | enable | activate | approve | unapprove | reject | ban | unban | spam
    | publish | unpublish | restore | reset | toggle | vote | upvote | downvote | unfollow | refund | duplicate
    | add [_-]? to [_-]? (cart|basket|wishlist)
"""
# What the button of a form says if the form does more than look something up.
SUBMIT_A_CHANGE = r"""
    add | buy | purchase | pay | donate | check \s? out | (place|submit|confirm) \s order | (order|book) \s now
    | save | create | upload | publish | post | comment | reply | vote | invite | transfer
    | subscribe | register | sign \s? up | join
    | (send|submit) \s (\w+\s)? (message|e-?mail|feedback|request|enquiry|inquiry|application|review)
    | (update|change|reset) \s (\w+\s)? (account|profile|password|e-?mail|settings|cart|basket|status)
    | speichern | kaufen | bestellen | abonnieren | hinzufügen | in \s den \s warenkorb     # German
    | enregistrer | acheter | commander | ajouter | s.abonner | s.inscrire                  # French
    | guardar | comprar | añadir | agregar | suscribirse                                    # Spanish
    | salva | acquista | aggiungi | salvar | adicionar                                      # Italian, Portuguese
    | opslaan | kopen | toevoegen                                                           # Dutch
    | сохранить | купить | добавить | 保存 | 購入 | 购买 | 저장
"""

# The place between the words of `deleteButton`.
CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)
